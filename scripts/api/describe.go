package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A describer writes the lines of one package. Each starts with the name that it
// is about, so that a type's lines sort together.
type describer struct {
	module string
	home   *types.Package
	public []*types.Package

	imports map[string]string // The whole path of each short name in the lines.
	lines   []string
	hidden  []string // What the line being written names, and a user cannot.
	faults  []error
}

func (d *describer) add(format string, values ...any) {
	line := fmt.Sprintf(format, values...)
	if len(d.hidden) > 0 {
		d.faults = append(d.faults, fmt.Errorf("%s: %s: a user cannot name %s", d.home.Path(), line, d.hidden[0]))
	}
	d.lines, d.hidden = append(d.lines, line), nil
}

func (d *describer) object(object types.Object) {
	switch name := object.Name(); object := object.(type) {
	case *types.Const:
		d.add("%s const %s = %s", name, d.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		d.add("%s var %s", name, d.spell(object.Type()))
	case *types.Func:
		d.add("%s %s", name, d.spell(object.Type()))
	case *types.TypeName:
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && (!object.IsAlias() || d.movedOut(named)) {
			d.namedType(name, named)
		} else {
			d.add("%s type = %s", name, d.spell(object.Type()))
		}
	}
}

// moves says where the types of a package have gone, by folder.
var moves = map[string]string{"render": "forward"}

// movedOut reports whether a type has left an alias of its name behind. Its promises are held there as they were.
func (d *describer) movedOut(t *types.Named) bool {
	to, moved := moves[strings.TrimPrefix(d.home.Path(), d.module+"/")]
	alias := d.home.Scope().Lookup(t.Obj().Name())
	return moved && alias != nil && types.Identical(alias.Type(), t) && t.Obj().Pkg().Path() == d.module+"/"+to
}

func (d *describer) namedType(name string, t *types.Named) {
	head := name + " type" + d.spellTypeParameters(t.TypeParams())
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		d.add("%s struct", head)
		d.fields(name, underlying)
	case *types.Interface:
		// A user's own type may implement an open interface, so a method more is a change.
		if !isSealed(underlying) {
			d.add("%s %s", head, d.spell(underlying))
			return
		}
		d.add("%s sealed interface", head)
	default:
		// An option is a function of something hidden, which is free to change.
		spelt := d.spell(underlying)
		if _, isFunc := underlying.(*types.Signature); isFunc && len(d.hidden) > 0 {
			spelt, d.hidden = "opaque func", nil
		}
		d.add("%s %s", head, spelt)
	}
	d.methods(name, t)
	if !types.IsInterface(t) && t.TypeParams() == nil {
		d.abilities(name, t)
	}
}

// fields includes those that an unexported embedded struct brings.
func (d *describer) fields(name string, s *types.Struct) {
	for i := range s.NumFields() {
		field, kind, tag := s.Field(i), "field", ""
		if field.Embedded() {
			kind = "embedded"
		}
		if s.Tag(i) != "" {
			tag = " `" + s.Tag(i) + "`"
		}
		inner := field.Type()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem()
		}
		if field.Exported() {
			d.add("%s.%s %s %s%s", name, field.Name(), kind, d.spell(field.Type()), tag)
		} else if promoted, ok := inner.Underlying().(*types.Struct); ok && field.Embedded() {
			d.fields(name, promoted)
		}
	}
}

// methods includes promoted ones.
func (d *describer) methods(name string, t types.Type) {
	ofValue, all := types.NewMethodSet(t), types.NewMethodSet(types.NewPointer(t))
	if types.IsInterface(t) {
		all = ofValue
	}
	for selection := range all.Methods() {
		method, kind := selection.Obj(), "method"
		if ofValue.Lookup(method.Pkg(), method.Name()) == nil {
			kind = "pointer method"
		}
		if method.Exported() {
			d.add("%s.%s %s%s", name, method.Name(), kind, strings.TrimPrefix(d.spell(method.Type()), "func"))
		}
	}
}

// abilities are what unexported fields and methods can take away.
func (d *describer) abilities(name string, t *types.Named) {
	if _, isBasic := t.Underlying().(*types.Basic); !isBasic && types.Comparable(t) {
		d.add("%s is comparable", name)
	}
	for _, p := range d.public {
		for _, other := range p.Scope().Names() {
			object, _ := p.Scope().Lookup(other).(*types.TypeName)
			if object == nil || !object.Exported() {
				continue
			}
			switch sealed, ok := object.Type().Underlying().(*types.Interface); {
			case !ok || !isSealed(sealed):
			case types.Implements(t, sealed):
				d.add("%s implements %s", name, d.spell(object.Type()))
			case types.Implements(types.NewPointer(t), sealed):
				d.add("%s pointer implements %s", name, d.spell(object.Type()))
			}
		}
	}
}

func isSealed(t *types.Interface) bool {
	return slices.ContainsFunc(slices.Collect(t.Methods()), func(method *types.Func) bool { return !method.Exported() })
}
