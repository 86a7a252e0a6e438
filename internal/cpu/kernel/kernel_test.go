package kernel

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The service's tests hold each set of kernels to the exact evaluation. These are about choosing one safely.

func TestChoose(t *testing.T) {
	for _, set := range Available() {
		t.Setenv("SINEW_SIMD", set.Name)
		if got, err := Choose(); got != set {
			t.Errorf("SINEW_SIMD=%s gives %v, %v", set.Name, got, err)
		}
	}
	t.Setenv("SINEW_SIMD", "sse")
	if _, err := Choose(); err == nil || !strings.HasSuffix(err.Error(), "go") {
		t.Errorf("an unknown path gives %v, want the list of those there are", err)
	}
}

// Apple and Windows reserve R18, and Go has R27 and those after it. Linux would not notice the first.
func TestNEONKernelsLeaveReservedRegistersAlone(t *testing.T) {
	assembly, err := os.ReadFile("kernels_arm64.s")
	if err != nil {
		t.Fatal(err)
	}
	if reserved := regexp.MustCompile(`.*\bR(18|2[7-9]|3\d)\b.*`).Find(assembly); reserved != nil {
		t.Errorf("a reserved register is in %s", reserved)
	}
}

// avo would hand out the sixteen registers that only AVX-512 has, and a machine that has them would not notice.
func TestAVX2KernelsNeedNoAVX512(t *testing.T) {
	assembly, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	wide, checked := regexp.MustCompile(`AVX512\w*|\b([XY](1[6-9]|[23]\d)|Z\d+)\b`), 0
	for _, function := range strings.Split(string(assembly), "// func ") {
		if name, _, _ := strings.Cut(function, "("); strings.HasSuffix(name, "AVX2") {
			checked++
			if wide.MatchString(function) {
				t.Errorf("%s uses %s", name, wide.FindString(function))
			}
		}
	}
	if checked == 0 {
		t.Error("no AVX2 kernel was found")
	}
}
