package main

import (
	"fmt"
	"go/types"
	"path"
	"strings"
)

// spell writes a type without the names of parameters, which may change, and notes each hidden type in it.
func (d *describer) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return d.spellNamed(t)
	case *types.Pointer:
		return "*" + d.spell(t.Elem())
	case *types.Slice:
		return "[]" + d.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.spell(t.Elem()))
	case *types.Map:
		return "map[" + d.spell(t.Key()) + "]" + d.spell(t.Elem())
	case *types.Chan:
		return map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + d.spell(t.Elem())
	case *types.Signature:
		return d.spellSignature(t)
	case *types.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name()+" "+d.spell(field.Type()))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+strings.TrimPrefix(d.spell(method.Type()), "func"))
		}
		if t.IsMethodSet() {
			return "interface{" + strings.Join(methods, "; ") + "}"
		}
	}
	return types.TypeString(t, d.qualifier)
}

func (d *describer) spellNamed(t *types.Named) string {
	name, p := t.Obj().Name(), t.Obj().Pkg()
	if p == nil { // It is built in, as error is.
		return name
	}
	if p != d.home && !d.movedOut(t) {
		name = d.qualifier(p) + "." + name
	}
	if !t.Obj().Exported() || isInternal(p.Path()) {
		d.hidden = append(d.hidden, name)
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, d.spell(argument))
	}
	return name + bracketed(arguments)
}

// qualifier returns a package's short name, and gives its whole path a line of
// its own. Another module's has its parent folder, since some share a name with ours.
func (d *describer) qualifier(p *types.Package) string {
	if p == d.home {
		return ""
	}
	short := path.Join(path.Base(path.Dir(p.Path())), path.Base(p.Path()))
	if strings.HasPrefix(p.Path()+"/", d.module+"/") {
		short = p.Name()
	}
	switch known := d.imports[short]; known {
	case "":
		d.imports[short] = p.Path()
		d.lines = append(d.lines, fmt.Sprintf("import %s %q", short, p.Path()))
	case p.Path():
	default:
		d.faults = append(d.faults, fmt.Errorf("%s: %s would stand for both %s and %s", d.home.Path(), short, known, p.Path()))
	}
	return short
}

func (d *describer) spellSignature(t *types.Signature) string {
	spellAll := func(tuple *types.Tuple) (list []string) {
		for variable := range tuple.Variables() {
			list = append(list, d.spell(variable.Type()))
		}
		return list
	}
	parameters, results := spellAll(t.Params()), strings.Join(spellAll(t.Results()), ", ")
	if last := len(parameters) - 1; t.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	if t.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("func" + d.spellTypeParameters(t.TypeParams()) + "(" + strings.Join(parameters, ", ") + ") " + results)
}

func (d *describer) spellTypeParameters(list *types.TypeParamList) string {
	var parameters []string
	for parameter := range list.TypeParams() {
		parameters = append(parameters, parameter.Obj().Name()+" "+d.spell(parameter.Constraint()))
	}
	return bracketed(parameters)
}

func bracketed(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "[" + strings.Join(list, ", ") + "]"
}
