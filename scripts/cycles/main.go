// Cycles estimates how long the arm64 kernels take, in NEON and in compiled Go, with no arm64 processor.
// QEMU lists every instruction that they run in a frame, and llvm-mca runs that list on its models of some cores.
//
//	go run ./scripts/cycles -llvm -22
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	llvm  = flag.String("llvm", "", "the `ending` of the names of LLVM's programs. Versions before 19 lack the models")
	cores = flag.String("cores", "neoverse-n1,neoverse-v1,neoverse-v2,apple-m1", "llvm-mca's `models`")
	only  = flag.String("only", "", "the `pattern` of the rows to work out")
	frame = flag.String("frame", "", "run one frame of a `scene`, as the program does under QEMU")
)

// A row is some kernels in one scene.
type row struct{ name, scene, kernels string }

var rows = []row{
	{"Blending two clips", "crowd", "base"},
	{"A layer over them", "crowd", "blend"},
	{"An additive layer", "crowd", "add"},
	{"Hierarchy and palette, in a crowd", "crowd", "solo|gather|compose(T?RS?)|emit"},
	{"Hierarchy and palette, alone", "linear", "solo"},
	{"Morphs", "linear", "morph"},
	{"Skinning", "linear", `skin|\(\*SkinJob\)\.skinBy`},
	{"Skinning, with four joints on every vertex", "four", `skin|\(\*SkinJob\)\.skinBy`},
	{"Dual quaternions", "dual", "dual|skinDual"},
}

func main() {
	flag.Parse()
	if *frame != "" {
		check(scenes[*frame].run())
		return
	}
	folder := must(os.MkdirTemp("", "cycles"))
	defer os.RemoveAll(folder)
	p := build(filepath.Join(folder, "program"))
	fmt.Printf("| Cycles a character, NEON / Go | %s |\n", strings.ReplaceAll(*cores, ",", " | "))
	for _, r := range rows {
		if !must(regexp.MatchString(*only, r.name)) {
			continue
		}
		neon, portable, characters := p.trace(r, "neon"), p.trace(r, "go"), float64(scenes[r.scene].characters)
		fmt.Print("| ", r.name)
		for core := range strings.SplitSeq(*cores, ",") {
			a, b := cycles(neon, core), cycles(portable, core)
			fmt.Printf(" | %.0f / %.0f, %.2f", a/characters, b/characters, a/b)
		}
		fmt.Println(" |")
	}
}

// A program is this one, built for arm64.
type program struct {
	path         string
	instructions map[uint64]instruction // Those of package kernel, by address.
	first, last  uint64
}

type instruction struct{ function, text string }

func build(path string) *program {
	compile := exec.Command("go", "build", "-o", path, "github.com/sinew/sinew/scripts/cycles")
	compile.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	output(compile)

	p, function := &program{path: path, instructions: map[uint64]instruction{}}, ""
	start, code := regexp.MustCompile(`^[0-9a-f]+ <(?:.*/cpu/kernel\.(.*?)(?:\.abi0)?|.*)>:`), regexp.MustCompile(`^ *([0-9a-f]+):\s+(.*)`)
	// llvm-mca follows no jump, and would give a call 100 cycles.
	target, call := regexp.MustCompile(`0x[0-9a-f]+ <.*`), regexp.MustCompile(`^bl(r?)\b`)
	for line := range strings.Lines(string(output(exec.Command("llvm-objdump"+*llvm, "-d", "--no-show-raw-insn", path)))) {
		if strings.HasSuffix(line, ">:\n") {
			function = start.FindStringSubmatch(line)[1]
		} else if function != "" && code.MatchString(line) {
			parts := code.FindStringSubmatch(line)
			if p.last = must(strconv.ParseUint(parts[1], 16, 64)); p.first == 0 {
				p.first = p.last
			}
			p.instructions[p.last] = instruction{function, call.ReplaceAllString(target.ReplaceAllString(parts[2], "start"), "b$1")}
		}
	}
	return p
}

// trace returns the instructions that a row's kernels run on a path, with those of the functions that they call.
func (p *program) trace(r row, path string) (trace []string) {
	logPath := p.path + r.scene + path
	if _, err := os.Stat(logPath); err != nil {
		qemu := exec.Command("qemu-aarch64", "-singlestep", "-d", "exec,nochain", "-dfilter", fmt.Sprintf("%#x..%#x", p.first, p.last), "-D", logPath, p.path, "-frame", r.scene)
		qemu.Env = append(os.Environ(), "SINEW_SIMD="+path, "GODEBUG=asyncpreemptoff=1", "GOGC=off")
		output(qemu)
	}
	log := must(os.Open(logPath))
	defer log.Close()

	kernels := regexp.MustCompile("^(" + r.kernels + ")(NEON)?$")
	function, inside := "", ""
	for lines := bufio.NewScanner(log); lines.Scan(); {
		next, known := p.instructions[must(strconv.ParseUint(strings.Split(lines.Text(), "/")[1], 16, 64))]
		if !known {
			continue
		}
		if next.function != function && inside == "" && kernels.MatchString(next.function) {
			inside = next.function
		}
		if function = next.function; inside != "" {
			trace = append(trace, next.text)
		}
		if function == inside && strings.HasPrefix(next.text, "ret") {
			function, inside = "", ""
		}
	}
	return trace
}

// cycles takes a long trace from evenly spaced stretches of it, since llvm-mca is slow.
func cycles(trace []string, core string) float64 {
	const stretches, length = 40, 1000
	sample := trace
	if len(trace) > stretches*length {
		sample = nil
		for i := range stretches {
			sample = append(sample, trace[i*len(trace)/stretches:][:length]...)
		}
	}
	mca := exec.Command("llvm-mca"+*llvm, "-mtriple=aarch64", "-mcpu="+core, "-iterations=1", "-all-views=false", "-summary-view")
	mca.Stdin = strings.NewReader("start:\n" + strings.Join(sample, "\n"))
	total := regexp.MustCompile(`Total Cycles:\s+(\d+)`).FindSubmatch(output(mca))[1]
	return must(strconv.ParseFloat(string(total), 64)) * float64(len(trace)) / float64(len(sample))
}

func output(command *exec.Cmd) []byte {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	text, err := command.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", command.Path, err, &complaints)
	}
	return text
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
