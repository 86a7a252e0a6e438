// Package fbx reads Autodesk's FBX 7, as binary or as text, into a model with glTF's units and axes.
//
// A file is a flat list of objects and the connections between them (objects.go). Its nodes become
// joints (node.go, transform.go), its geometry meshes (mesh.go), and its takes clips (take.go).
// Curves of Euler angles cannot be stored as tracks, so they are evaluated (curve.go, signal.go) and sampled (sample.go).
package fbx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/fbx/record"
	"github.com/sinew/sinew/asset/internal/gltf"
	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// A reader turns one file into one model.
type reader struct {
	*intake.Load
	file    *record.File
	name    string // Of the file, with no extension.
	model   *skeleton.Model
	details gltf.Details

	settings
	templates map[string]map[string]record.Values // The default properties of each kind of object.
	objects   []object

	nodes        []*node      // Parents first.
	restMatrices []mgl32.Mat4 // For each joint, in model space.
	takes        []*take
	morphs       []morph // One for each of the skeleton's.
	surfaces     []*surface

	// What the file shares is read once.
	instances map[instanceKey]*instance
	surfaceOf map[*object]*surface
	pictures  map[string]*picture.Picture // By the file's name.
	embedded  map[string]record.Record    // Likewise.
	textures  map[textureKey]*skeleton.Texture
	packed    map[[2]*picture.Picture]*picture.Picture // By the maps of metalness and roughness.
	timelines map[string]*timeline                     // By the array's stored bytes.
}

// Is reports whether a file starts as FBX does, given its first bytes as they are and as text.
func Is(data, text []byte) bool { return record.IsBinary(data) || record.IsText(text) }

// Read returns the model in a file, which has a name with no extension. The model does not refer to data.
func Read(load *intake.Load, data []byte, name string) (*skeleton.Model, gltf.Details, error) {
	r := &reader{
		Load: load, name: name, model: &skeleton.Model{Skeleton: &skeleton.Skeleton{}},
		details:   gltf.Details{Pictures: map[*skeleton.Texture]*picture.Picture{}},
		instances: map[instanceKey]*instance{},
		surfaceOf: map[*object]*surface{},
		pictures:  map[string]*picture.Picture{},
		textures:  map[textureKey]*skeleton.Texture{},
		packed:    map[[2]*picture.Picture]*picture.Picture{},
		timelines: map[string]*timeline{},
	}
	if err := r.read(data); err != nil {
		return nil, gltf.Details{}, err
	}
	return r.model, r.details, nil
}

func (r *reader) read(data []byte) error {
	if err := r.parse(data); err != nil {
		return err
	}
	r.readSettings()
	if err := r.readObjects(); err != nil {
		return err
	}
	stop := r.file.Prefetch(r.largeArrays())
	defer stop()
	for _, step := range []func() error{r.readNodes, r.readTakes, r.makeJoints, r.readMeshes, r.makeClips, r.finishSurfaces} {
		if err := step(); err != nil {
			return err
		}
	}
	r.reportUnread()
	return nil
}

func (r *reader) parse(data []byte) (err error) {
	if record.IsBinary(data) {
		r.file, err = record.ParseBinary(r.Load, data)
	} else {
		r.file, err = record.ParseText(r.Load, r.Text(data))
	}
	if r.file == nil {
		return err
	}
	switch version := fmt.Sprintf("%d.%d", r.file.Version/1000, r.file.Version/100%10); {
	case r.file.Version == 0:
		return cmp.Or(err, errors.New("the FBX does not give its version; export it again"))
	case r.file.Version < 7000:
		return fmt.Errorf("this is FBX %s, and only 7.x is read; export it again as FBX 2011 or later, or upgrade it with Autodesk's FBX Converter", version)
	case r.file.Version >= 8000:
		return fmt.Errorf("this is FBX %s, and only 7.x is read; export it again as FBX 2020 or earlier", version)
	}
	return err
}

// check names the object that an error is about. A damaged array reads as empty, so it comes before the errors that this causes.
func (r *reader) check(o *object, err error) error {
	if r.file.Err() != nil && !errors.Is(err, r.file.Err()) {
		err = r.file.Err()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.describe(o), err)
	}
	return nil
}

// reportUnread warns of the kinds of object that would have changed what is seen.
func (r *reader) reportUnread() {
	var curved, constraints, caches, equipment int
	for i := range r.objects {
		switch o := &r.objects[i]; {
		case o.Is("Geometry") && (bytes.Contains(o.class, []byte("Surface")) || o.isA("Nurbs") || o.isA("Patch")):
			curved++
		case o.Is("Constraint") && !bytes.HasPrefix(o.class, []byte("Character")) && len(r.takes) > 0:
			constraints++
		case o.Is("Deformer") && o.isA("VertexCacheDeformer"):
			caches++
		case o.node != nil && (o.isA("Camera") || o.isA("Light")):
			equipment++
		}
	}
	if curved > 0 {
		r.Warnf("NURBS and patch surfaces are left out (%d of them); convert them to polygons", curved)
	}
	if constraints > 0 {
		r.Warnf("constraints are ignored (%d of them); if the clips need them, export with the animation baked", constraints)
	}
	if caches > 0 {
		r.Warnf("vertex caches are ignored (%d of them)", caches)
	}
	for _, uri := range r.Outside {
		r.warnOnWriting("%.200q lies outside the model's folder, and is now embedded", uri)
	}
	if equipment > 0 {
		r.warnOnWriting("cameras and lights are written as plain nodes")
	}
}

// warnOnWriting notes a warning that matters only if the model is written.
func (r *reader) warnOnWriting(format string, args ...any) {
	const most = 100
	if warning := fmt.Sprintf(format, args...); len(r.details.Warnings) < most && !slices.Contains(r.details.Warnings, warning) {
		r.details.Warnings = append(r.details.Warnings, warning)
	}
}
