package fbx

import "github.com/sinew/sinew/asset/internal/fbx/record"

// largeArrays lists the arrays that make up most of a file and are sure to be read, in about the order that they are.
func (r *reader) largeArrays() []record.Record {
	var keys, geometry, deformers []record.Record
	for i := range r.objects {
		switch o := &r.objects[i]; {
		case o.Is("AnimationCurve"):
			keys = append(keys, o.Child("KeyValueFloat"))
		case o.Is("Geometry") && o.isA("Mesh"):
			normals, uvs := o.Child("LayerElementNormal"), o.Child("LayerElementUV")
			geometry = append(geometry, o.Child("Vertices"), o.Child("PolygonVertexIndex"),
				normals.Child("Normals"), normals.Child("NormalsIndex"), uvs.Child("UV"), uvs.Child("UVIndex"))
		case o.Is("Geometry") && o.isA("Shape"):
			deformers = append(deformers, o.Child("Indexes"), o.Child("Vertices"), o.Child("Normals"))
		case o.Is("Deformer") && o.isA("Cluster"):
			deformers = append(deformers, o.Child("Indexes"), o.Child("Weights"))
		}
	}
	return append(append(keys, geometry...), deformers...)
}
