package kernel

import "unsafe"

// blocks are the kernels for a block of so many characters. Scalar code gains nothing from lanes,
// so the portable path poses each character by [solo]. These say what the assembly does, and test it.
type blocks int

// rows returns one lane of the vectors that start some bytes after base.
func (b blocks) rows(base *float32, offset, lane int) func(row int) *float32 {
	return func(row int) *float32 { return nth[float32](at[float32](base, offset), row*int(b)+lane) }
}

func (b blocks) matrix(worlds *float32, offset int32, lane int) (m matrix) {
	for i := range m {
		m[i] = *b.rows(worlds, int(offset), lane)(i)
	}
	return m
}

func (b blocks) gather(job *BlockJob) {
	for character := range int(b) {
		local := b.rows(job.Locals, 0, character)
		for joint := range int(b) {
			pose := b.rows(job.Poses, character*job.PoseBytes, joint)
			for row := range job.Rows {
				*local(joint*LocalRows + job.FirstRow + row) = *pose(row)
			}
		}
	}
}

func (b blocks) compose(job *BlockJob, variant int) {
	for _, step := range job.Steps {
		for character := range int(b) {
			local := b.rows(job.Locals, int(step.Local), character)
			three := func(first int) [3]float32 { return [3]float32{*local(first), *local(first + 1), *local(first + 2)} }
			translation, scale := step.Translation, [3]float32{1, 1, 1}
			if variant >= ComposeTranslations {
				translation = three(LocalTranslation)
			}
			if variant == ComposeScales {
				scale = three(LocalScale)
			}
			world, parent := transform(translation, three(LocalRotation), *local(LocalRotation + 3), scale), b.matrix(job.Worlds, step.Parent, character)
			product(&world, &parent, &world)
			for i, number := range world {
				*b.rows(job.Worlds, int(step.World), character)(i) = number
			}
		}
	}
}

// transform returns the matrix of a translation, a scale and a rotation of any length, whose parts are v and w.
func transform(translation, v [3]float32, w float32, scale [3]float32) (m matrix) {
	k := 2 / (v[0]*v[0] + v[1]*v[1] + v[2]*v[2] + w*w)
	for a := range 3 {
		b, c := (a+1)%3, (a+2)%3
		m[4*a+a] = (1 - k*(v[b]*v[b]+v[c]*v[c])) * scale[a]
		m[4*b+a] = k * (v[a]*v[b] + w*v[c]) * scale[a]
		m[4*c+a] = k * (v[a]*v[c] - w*v[b]) * scale[a]
		m[4*a+3] = translation[a]
	}
	return m
}

func (b blocks) emit(job *BlockJob, bound bool) {
	for character, palette := range job.Palettes[:b] {
		matrices := unsafe.Slice(at[matrix](palette, job.Offset), len(job.Entries))
		for i, entry := range job.Entries {
			matrices[i] = b.matrix(job.Worlds, entry.World, character)
			if bound {
				product(&entry.InverseBind, &matrices[i], &entry.InverseBind)
				matrices[i] = entry.InverseBind
			}
		}
	}
}

// addTo returns a set with these kernels.
func (b blocks) addTo(set Set) Set {
	set.Gather = b.gather
	for variant := range set.Compose {
		set.Compose[variant] = func(job *BlockJob) { b.compose(job, variant) }
	}
	set.Emit, set.EmitWorlds = func(job *BlockJob) { b.emit(job, true) }, func(job *BlockJob) { b.emit(job, false) }
	return set
}
