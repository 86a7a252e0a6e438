package fbx

import (
	"bytes"
	"errors"
	"fmt"
	"iter"

	"github.com/sinew/sinew/asset/internal/fbx/record"
)

// An object is an entry of the Objects section. Its record's name is its kind, such as "Model" or "Deformer".
type object struct {
	record.Record
	title, class []byte

	inputs  []link // What is connected to it, in the file's order.
	outputs []link // What it is connected to. Kept for models and curve nodes only.
	node    *node  // For a model.

	// Made on first use.
	name       string
	properties *properties
}

// A link is the other end of a connection.
type link struct {
	*object         // Nil for the scene's root.
	property []byte // Of the end that receives, or empty for the object as a whole.
}

func (o *object) isA(class string) bool { return string(o.class) == class }

// sources returns the objects of one kind that are connected to this one.
func (o *object) sources(kind string) iter.Seq[link] {
	return func(yield func(link) bool) {
		for _, input := range o.inputs {
			if input.Is(kind) && !yield(input) {
				return
			}
		}
	}
}

// sourcesOf lists those of one kind and class that are connected to the object as a whole.
func (o *object) sourcesOf(kind, class string) (found []*object) {
	for source := range o.sources(kind) {
		if source.isA(class) && len(source.property) == 0 {
			found = append(found, source.object)
		}
	}
	return found
}

// nameOf returns an object's name without its kind, which binary puts after the name and text before it.
func (r *reader) nameOf(o *object) string {
	if o.name != "" {
		return o.name
	}
	name, _, _ := bytes.Cut(o.title, []byte("\x00\x01"))
	if _, rest, found := bytes.Cut(name, []byte("::")); found && r.file.IsText {
		name = rest
	}
	o.name = string(r.Text(name))
	return o.name
}

// visit counts some objects against the limits each time that they are read. Any number
// of others may share one, which would otherwise let a small file take a long time.
func (r *reader) visit(objects ...*object) error {
	for _, o := range objects {
		if err := r.Reserve(o.Size()+16*(len(o.inputs)+len(o.outputs)), 1); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) describe(o *object) string {
	if name := r.nameOf(o); name != "" {
		return fmt.Sprintf("%.40s %.100q", o.Name, name)
	}
	values := o.Values()
	return fmt.Sprintf("%.40s %d", o.Name, values.Int())
}

func (r *reader) readObjects() error {
	root := r.file.Root()
	section, connections := root.Child("Objects"), root.Child("Connections")
	if !section.Exists() || !connections.Exists() {
		return errors.New("the FBX is cut short: it lacks its Objects or its Connections")
	}
	const objectSize, connectionSize = 256, 128 // With room for their maps and lists to grow.
	count := countChildren(section)
	if err := r.Reserve(count, objectSize); err != nil {
		return err
	}
	if err := r.Reserve(countChildren(connections), connectionSize); err != nil {
		return err
	}
	r.objects = make([]object, 0, count)
	byID := make(map[int64]*object, count)
	for entry := range section.Children() {
		values := entry.Values()
		id := values.Int()
		r.objects = append(r.objects, object{Record: entry, title: values.Bytes(), class: values.Bytes()})
		if id != 0 && byID[id] == nil {
			byID[id] = &r.objects[len(r.objects)-1]
		}
	}
	for entry := range connections.Children() {
		connect(byID, entry.Values())
	}
	return r.readTemplates(root.Child("Definitions"))
}

func countChildren(parent record.Record) (count int) {
	for range parent.Children() {
		count++
	}
	return count
}

// connect reads a connection from an object to an object (OO) or to a property (OP).
// Exporters leave some that name no object, and those mean nothing.
func connect(byID map[int64]*object, values record.Values) {
	if kind := values.Bytes(); string(kind) != "OO" && string(kind) != "OP" {
		return
	}
	from, toID := byID[values.Int()], values.Int()
	to, property := byID[toID], values.Bytes()
	if from == nil || to == nil && toID != 0 {
		return
	}
	if to != nil {
		to.inputs = append(to.inputs, link{from, property})
	}
	if from.Is("Model") || from.Is("AnimationCurveNode") && len(property) > 0 {
		from.outputs = append(from.outputs, link{to, property})
	}
}
