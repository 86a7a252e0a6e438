package fbx

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/fbx/record"
)

// properties are an object's named values. One that it lacks comes from the template of its kind.
type properties struct {
	own      record.Record
	template map[string]record.Values
	index    map[string]record.Values // Made on first use.
}

// eachProperty returns the names and values of the properties that a record lists.
func eachProperty(owner record.Record) iter.Seq2[[]byte, record.Values] {
	return func(yield func([]byte, record.Values) bool) {
		for entry := range owner.Child("Properties70").Children() {
			values := entry.Values()
			name := values.Bytes()
			values.Skip(3) // Its type, its label and its flags.
			if !yield(name, values) {
				return
			}
		}
	}
}

func indexProperties(owner record.Record) map[string]record.Values {
	index := map[string]record.Values{}
	for name, values := range eachProperty(owner) {
		index[string(name)] = values
	}
	return index
}

func (r *reader) readTemplates(definitions record.Record) error {
	r.templates = map[string]map[string]record.Values{}
	for kind := range definitions.Children() {
		template := kind.Child("PropertyTemplate")
		if err := r.Reserve(1+countChildren(template.Child("Properties70")), 128); err != nil {
			return err
		}
		r.templates[string(kind.Bytes())] = indexProperties(template)
	}
	return nil
}

func ownProperties(owner record.Record) *properties { return &properties{own: owner} }

func (r *reader) properties(o *object) *properties {
	if o.properties == nil {
		o.properties = &properties{own: o.Record, template: r.templates[string(o.Name)]}
	}
	return o.properties
}

func (p *properties) hasOwn(name string) bool {
	if p.index == nil {
		p.index = indexProperties(p.own)
	}
	_, found := p.index[name]
	return found
}

func (p *properties) find(name string) record.Values {
	if p.hasOwn(name) {
		return p.index[name]
	}
	return p.template[name]
}

func (p *properties) integer(name string, otherwise int64) int64 {
	if values := p.find(name); values.More() {
		return values.Int()
	}
	return otherwise
}

func (p *properties) number(name string, otherwise float64) float64 {
	if values := p.find(name); values.More() {
		return values.Float()
	}
	return otherwise
}

func (p *properties) vector(name string, otherwise mgl64.Vec3) mgl64.Vec3 {
	values := p.find(name)
	for axis := 0; axis < 3 && values.More(); axis++ {
		otherwise[axis] = values.Float()
	}
	return otherwise
}

func (p *properties) text(name string) []byte {
	values := p.find(name)
	return values.Bytes()
}

// finite reports whether a number is one that a float32 can hold.
func finite[F float32 | float64](number F) bool {
	return number >= -math.MaxFloat32 && number <= math.MaxFloat32
}
