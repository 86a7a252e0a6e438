package sinew_test

import (
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/testpath"
)

// A starter returns a service on the path under test, which is closed with the test.
type starter = func(sinew.Config) *sinew.Service

var onEachPath = testpath.Each

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func update(t testing.TB, svc *sinew.Service, dt float64) {
	t.Helper()
	if err := svc.Update(dt); err != nil {
		t.Fatal(err)
	}
}
