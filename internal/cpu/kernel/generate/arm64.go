package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// A register is one of arm64's, for integers or for four floats. It gets its number when its function is whole.
type register struct {
	vector      bool
	fixed       bool // It has its number from the start.
	number      int
	first, last int // The lines between which it is live.
}

// An opcode is an instruction in which {0}, {1} and so on stand for the numbers of registers.
// One that Go's assembler lacks has an encoding, and its text is in Arm's own syntax.
type opcode struct {
	text     string
	encoding uint32
}

// A line is an instruction or a label.
type line struct {
	opcode
	registers []*register
}

// A listing is one arm64 function.
type listing struct {
	name  string
	lines []line
	loops [][2]int // Their first and last lines.
}

// A copy between registers is left out where both turn out to be the same.
var (
	copyInteger = opcode{text: "MOVD R{1}, R{0}"}
	copyVector  = opcode{text: "VMOV V{1}.B16, V{0}.B16"}
)

func (l *listing) emit(op opcode, registers ...*register) {
	l.lines = append(l.lines, line{op, registers})
}

func (l *listing) emitText(text string, registers ...*register) {
	l.emit(opcode{text: text}, registers...)
}

// measureLives gives each register the lines from its first mention to its last, and to the end of any loop that it enters.
func (l *listing) measureLives() (all []*register) {
	for at, line := range l.lines {
		for _, r := range line.registers {
			if !slices.Contains(all, r) {
				all, r.first = append(all, r), at
			}
			r.last = at
		}
	}
	for _, loop := range l.loops {
		for _, r := range all {
			if r.first < loop[0] && r.last > loop[0] {
				r.last = max(r.last, loop[1]+1)
			}
		}
	}
	return all
}

// allocate numbers the registers in the order in which they start to live. It does not spill.
func (l *listing) allocate() {
	const platform, temporary = 18, 27 // Apple and Windows reserve the first. Go has all from the second on.
	all := l.measureLives()
	var integers, vectors [32]*register // Their latest holders.
	integers[platform] = &register{fixed: true}
	for _, r := range all {
		if r.fixed {
			vectors[r.number] = r
		}
	}
	for _, r := range all {
		if r.fixed {
			continue
		}
		holders, start := integers[:temporary], l.lines[r.first]
		if r.vector {
			holders = vectors[:]
		}
		// An instruction reads before it writes, so its result may take the place of an operand.
		isFree := func(holder *register) bool {
			return holder == nil || !holder.fixed && holder.last <= r.first && holder.first < r.first
		}
		r.number = slices.IndexFunc(holders, isFree)
		if start.isCopy() && isFree(start.registers[1]) {
			r.number = start.registers[1].number
		}
		if r.number < 0 {
			panic(fmt.Sprintf("%s runs out of registers at %s", l.name, start.text))
		}
		holders[r.number] = r
	}
}

func (l line) isCopy() bool { return l.opcode == copyInteger || l.opcode == copyVector }

func (l line) String() string {
	text, word := l.text, l.encoding
	for i, r := range l.registers {
		text = strings.ReplaceAll(text, fmt.Sprintf("{%d}", i), fmt.Sprint(r.number))
		if l.encoding != 0 {
			word |= uint32(r.number) << [...]int{0, 5, 16}[i]
		}
	}
	switch {
	case l.encoding != 0:
		return fmt.Sprintf("\tWORD $0x%08x // %s", word, text)
	case strings.HasSuffix(text, ":"):
		return "\n" + text
	}
	return "\t" + text
}

func (l *listing) write(w io.Writer) {
	l.allocate()
	fmt.Fprintf(w, "\n// func %s(job *byte)\nTEXT ·%[1]s(SB), NOSPLIT, $0-8\n", l.name)
	for _, line := range l.lines {
		if !line.isCopy() || line.registers[0].number != line.registers[1].number {
			fmt.Fprintln(w, line)
		}
	}
}
