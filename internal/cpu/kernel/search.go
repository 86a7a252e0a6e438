package kernel

// SearchLanes is how many points or boxes a search kernel measures at once, whatever the set's width.
const SearchLanes = 16

// A SearchRow has a number for each of those.
type SearchRow = [SearchLanes]float32

// A SearchJob measures the squared distance from a query to some points or boxes.
//
// Every set adds the same rounded squares in the same order, so all give the same
// bits, and a box never costs more than a point that lies in it.
type SearchJob struct {
	// Rows has what each lane's cost starts from. Then, for each number of the query,
	// it has the points' values, or the boxes' least and greatest.
	Rows *SearchRow
	// The query is in two parts. The cost so far is multiplied by Emphasis between them.
	First, Second   []float32
	Emphasis, Limit float32

	Within uint32 // A bit for each lane that costs no more than Limit.
	Costs  SearchRow
}

func nearPoints(job *SearchJob) { near(job, 1) }
func nearBoxes(job *SearchJob)  { near(job, 2) }

// near takes a point for a box whose sides are the same row.
func near(job *SearchJob, sides int) {
	costs, row := *job.Rows, 1
	add := func(query []float32) {
		for _, x := range query {
			low, high := nth[SearchRow](job.Rows, row), nth[SearchRow](job.Rows, row+sides-1)
			for lane := range costs {
				gap := x - min(max(x, low[lane]), high[lane])
				costs[lane] += float32(gap * gap)
			}
			row += sides
		}
	}
	add(job.First)
	for lane := range costs {
		costs[lane] = float32(costs[lane] * job.Emphasis)
	}
	add(job.Second)
	job.Costs, job.Within = costs, 0
	for lane, cost := range costs {
		if cost <= job.Limit {
			job.Within |= 1 << lane
		}
	}
}
