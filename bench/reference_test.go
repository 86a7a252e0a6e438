package bench_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// A reference evaluates a workload in float64.
type reference struct {
	workload
	keys map[[2]int]*[joints]transform
}

func newReference(w workload) *reference { return &reference{w, map[[2]int]*[joints]transform{}} }

func (r *reference) row(clip, k int) *[joints]transform {
	row := r.keys[[2]int{clip, k}]
	if row == nil {
		row = new([joints]transform)
		for j := range row {
			row[j] = r.key(clip, j, k)
		}
		r.keys[[2]int{clip, k}] = row
	}
	return row
}

func (r *reference) palette(character, frame int) [joints]mgl64.Mat4 {
	var sums, first [joints]transform
	for l, p := range r.parts(character) {
		position := keyRate * math.Mod(p.phase+p.speed*float64(frame)*frameSeconds, clipSeconds)
		from, to, f := r.row(p.clip, int(position)), r.row(p.clip, int(position)+1), position-math.Floor(position)
		for j := range sums {
			a, b, sum := &from[j], &to[j], &sums[j]
			rotation := normalized(a.rotation.Scale(1 - f).Add(b.rotation.Scale(f)))
			if l == 0 {
				first[j].rotation = rotation
			}
			sum.rotation = sum.rotation.Add(rotation.Scale(math.Copysign(p.weight, rotation.Dot(first[j].rotation))))
			sum.translation = sum.translation.Add(a.translation.Mul(1 - f).Add(b.translation.Mul(f)).Mul(p.weight))
			sum.scale = sum.scale.Add(a.scale.Mul(1 - f).Add(b.scale.Mul(f)).Mul(p.weight))
		}
	}
	for j := range sums {
		sums[j].rotation = normalized(sums[j].rotation)
	}
	palette := compose(&sums)
	for j := range palette {
		palette[j] = palette[j].Mul4(inverseBinds[j])
	}
	return palette
}

func (v *vertex) skinned(palette *[joints]mgl64.Mat4) (position, normal mgl64.Vec3) {
	for n, joint := range v.joints {
		position = position.Add(palette[joint].Mul4x1(v.position.Vec4(1)).Vec3().Mul(v.weights[n]))
		normal = normal.Add(palette[joint].Mul4x1(v.normal.Vec4(0)).Vec3().Mul(v.weights[n]))
	}
	return position, normal
}

// output returns every number that a case writes for one character.
func (r *reference) output(character int) (numbers []float64) {
	palette := r.palette(character, checkedFrame)
	for i := 0; r.skin && i < vertices; i++ {
		position, normal := mesh()[i].skinned(&palette)
		numbers = append(append(numbers, position[:]...), normal[:]...)
	}
	for i := 0; !r.skin && i < 3*joints; i++ {
		row := palette[i/3].Row(i % 3)
		numbers = append(numbers, row[:]...)
	}
	return numbers
}

// The check values come from two other implementations, in C++ and Python.
func TestReferenceMatchesCheckValues(t *testing.T) {
	type spot struct {
		character, offset int
		want              []float64
	}
	row := func(character, joint, row int, want ...float64) spot { return spot{character, 12*joint + 4*row, want} }
	for name, check := range map[string]struct {
		mean  float64
		spots []spot
	}{
		"pose1": {0.215210680, []spot{row(999, 31, 0, 0.752781318, 0.614040562, 0.237222418, -0.580083079)}},
		"pose2": {0.231045736, []spot{
			row(0, 0, 1, -0.025008233, 0.985809294, 0.165995859, -0.006958290),
			row(7, 63, 2, -0.478443857, -0.391289725, 0.786119473, 0.279065007),
			row(999, 31, 0, 0.969576584, 0.241342095, 0.040929707, -0.276890362),
		}},
		"pose4":     {0.240116977, []spot{row(999, 31, 0, 0.829474773, -0.395014797, 0.394885947, 0.620882371)}},
		"pose2-trs": {0.231218631, []spot{row(999, 31, 0, 1.031114263, 0.299740966, 0.046910672, -0.361024798)}},
		"pose2-10k": {0.229011497, []spot{row(9999, 31, 0, 0.660910295, -0.748344089, -0.056380019, 1.139001158)}},
		"pose2-256": {0.226992956, []spot{row(9999, 31, 0, 0.220969084, -0.881142542, 0.418043639, 1.680469914)}},
		"skin": {0.210188483, []spot{
			{0, 0, []float64{0.076301971, 1.030524242, 0.111675003, 0.178822925, 0.515049214, -0.833930311}},
			{99, 6 * 4999, []float64{-0.249686264, 0.176209418, 0.025368130, 0.592739687, -0.614518082, -0.301506485}},
		}},
	} {
		r := newReference(workloads[slices.IndexFunc(workloads, func(w workload) bool { return w.name == name })])
		var sum, count float64
		for character := range r.characters {
			for _, number := range r.output(character) {
				sum, count = sum+number, count+1
			}
		}
		if math.Abs(sum/count-check.mean) > 1e-8 {
			t.Errorf("%s: the mean is %.9f, want %.9f", name, sum/count, check.mean)
		}
		for _, s := range check.spots {
			got := r.output(s.character)[s.offset:][:len(s.want)]
			if !slices.EqualFunc(got, s.want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-8 }) {
				t.Errorf("%s: character %d has %.9f at %d, want %.9f", name, s.character, got, s.offset, s.want)
			}
		}
	}
}
