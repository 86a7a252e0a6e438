package animator

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

func (p *parameter) isNumber() bool { return p.kind == Float || p.kind == Int }

// valueOf returns a default, or a saved value, as an animator holds it.
func (p *parameter) valueOf(given any) (value float64, err error) {
	v := reflect.ValueOf(given)
	switch {
	case given == nil:
	case !p.isNumber() && v.Kind() == reflect.Bool:
		value = truth(v.Bool())
	case !p.isNumber():
		return 0, fmt.Errorf("its value must be true or false, not %.100v", fmt.Sprintf("%#v", given))
	case v.CanInt():
		value = float64(v.Int())
	case v.CanFloat():
		value = v.Float()
	default:
		return 0, fmt.Errorf("its value must be a number, not %.100v", fmt.Sprintf("%#v", given))
	}
	if p.kind == Int && value != math.Trunc(value) {
		return 0, fmt.Errorf("its value must be a whole number, not %v", value)
	}
	return value, checkNumber(value)
}

func checkNumber(value float64) error {
	if !(math.Abs(value) <= largest) {
		return fmt.Errorf("%v is not a number from %v to %v", value, -largest, largest)
	}
	return nil
}

func truth(value bool) float64 {
	if value {
		return 1
	}
	return 0
}

// SetFloat sets a float parameter. One that is damped starts to ease towards the value.
func (a *Animator) SetFloat(parameter ParameterID, value float64) {
	a.set("SetFloat", parameter, Float, value)
}

// SnapFloat sets a float parameter at once, even if it is damped, as after a teleport.
func (a *Animator) SnapFloat(parameter ParameterID, value float64) {
	if a.set("SnapFloat", parameter, Float, value) && a.graph.parameters[parameter.index].damping > 0 {
		a.snap(parameter.index, value)
		a.pace.Wake()
	}
}

// SetInt sets an int parameter.
func (a *Animator) SetInt(parameter ParameterID, value int) {
	a.set("SetInt", parameter, Int, float64(value))
}

// SetBool sets a bool parameter.
func (a *Animator) SetBool(parameter ParameterID, value bool) {
	a.set("SetBool", parameter, Bool, truth(value))
}

// Fire sets a trigger. It stays set until an update in which a transition uses it, which
// each layer may do once, or until its buffer has run out.
func (a *Animator) Fire(trigger ParameterID) { a.set("Fire", trigger, Trigger, 1) }

// Cancel takes back a trigger that no transition has used.
func (a *Animator) Cancel(trigger ParameterID) { a.set("Cancel", trigger, Trigger, 0) }

// Value returns a parameter's value, as far as damping has brought it. True is 1, and false is 0.
func (a *Animator) Value(parameter ParameterID) float64 {
	if parameter.signature != a.graph.signature {
		a.report("Value", errOtherGraph)
		return 0
	}
	return a.values[parameter.index]
}

var errOtherGraph = errors.New("the parameter is not of this animator's graph")

func (a *Animator) set(call string, id ParameterID, kind ParameterType, value float64) (ok bool) {
	if id.signature != a.graph.signature {
		a.report(call, errOtherGraph)
		return false
	}
	p := &a.graph.parameters[id.index]
	switch {
	case p.kind != kind:
		a.report(call, fmt.Errorf("parameter %q is of type %s", p.name, p.kind))
	case !(math.Abs(value) <= largest):
		a.report(call, fmt.Errorf("parameter %q: %w", p.name, checkNumber(value)))
	case p.timing != 0:
		a.setTimed(id.index, value)
		return true
	case a.values[id.index] == value:
		return true
	case kind == Float:
		a.values[id.index], a.changed = value, true
		a.pace.Steer()
		return true
	default:
		a.values[id.index], a.changed = value, true
		a.pace.Wake()
		return true
	}
	return false
}

// A condition holds if a parameter compares with a number in one of some ways.
type condition struct {
	parameter          int
	number             float64
	below, same, above bool
	trigger            bool
}

const operatorRunes = "<>=!"

func checkParameterName(name string) error {
	if name == "" || name != strings.TrimSpace(name) || strings.ContainsAny(name, operatorRunes) {
		return fmt.Errorf("it needs a name with no space around it, and none of %s", operatorRunes)
	}
	return nil
}

func (g *Graph) parseCondition(text string) (condition, error) {
	c, err := g.readCondition(strings.TrimSpace(text))
	if err != nil {
		return c, fmt.Errorf("condition %.100q: %w", text, err)
	}
	return c, nil
}

func (g *Graph) readCondition(text string) (c condition, err error) {
	name, operator, operand := text, "!=", "false"
	at := strings.IndexAny(text, operatorRunes)
	switch {
	case strings.HasPrefix(text, "!"):
		name, operator = text[1:], "=="
	case at >= 0:
		name, operand = text[:at], strings.TrimLeft(text[at:], operatorRunes)
		operator, operand = text[at:len(text)-len(operand)], strings.TrimSpace(operand)
	}
	c.parameter, err = g.parameter(strings.TrimSpace(name))
	if err != nil {
		return c, err
	}
	if !slices.Contains([]string{"<", "<=", ">", ">=", "==", "!="}, operator) {
		return c, fmt.Errorf("%q is not one of <, <=, >, >=, == and !=", operator)
	}
	p, differs := &g.parameters[c.parameter], operator == "!="
	c.below, c.above = differs || operator[0] == '<', differs || operator[0] == '>'
	c.same = !differs && strings.HasSuffix(operator, "=")
	if p.isNumber() {
		c.number, err = strconv.ParseFloat(operand, 64)
		if err != nil {
			return c, fmt.Errorf("parameter %q must be compared with one number, as in \"%[1]s > 0.5\"", p.name)
		}
		return c, checkNumber(c.number)
	}
	if c.below != c.above || operand != "true" && operand != "false" {
		return c, fmt.Errorf("parameter %q is a %s, so write \"%[1]s\" or \"!%[1]s\"", p.name, p.kind)
	}
	c.number = truth(operand == "true")
	c.trigger = p.kind == Trigger && c.holds(1)
	return c, nil
}

func (c *condition) holds(value float64) bool {
	return c.below && value < c.number || c.same && value == c.number || c.above && value > c.number
}
