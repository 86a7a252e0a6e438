package icon_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/icon"
)

// screen shows world X and Y as pixels.
var screen = icon.View{ViewProjection: mgl32.Ortho2D(0, 256, 128, 0), Width: 256, Height: 128}

func TestClusters(t *testing.T) {
	type placed struct {
		x float32
		icon.Icon
	}
	high := icon.Icon{Priority: icon.Error}
	for _, c := range []struct {
		name  string
		icons []placed
		want  [][2]int // X and count.
	}{
		{"near ones merge under the highest", []placed{{x: 20}, {25, high}, {x: 34}, {x: 36}}, [][2]int{{25, 3}, {36, 1}}},
		{"the nearest cluster wins", []placed{{20, high}, {35, high}, {x: 29}, {x: 26}, {x: 28}}, [][2]int{{20, 2}, {35, 3}}},
		{"layers stay apart", []placed{{x: 20}, {21, icon.Icon{Layer: plainLayer}}}, [][2]int{{20, 1}, {21, 1}}},
		{"refusing to join", []placed{{x: 20}, {21, icon.Icon{Flags: icon.NoCluster}}}, [][2]int{{20, 1}, {21, 1}}},
		{"refusing to lead", []placed{{20, icon.Icon{Flags: icon.NoCluster}}, {x: 21}}, [][2]int{{20, 1}, {21, 1}}},
		{"no radius", slices.Repeat([]placed{{20, icon.Icon{Layer: icon.TransactionLayer}}}, 2), [][2]int{{20, 1}, {20, 1}}},
		{"no style", slices.Repeat([]placed{{20, icon.Icon{Layer: 9}}}, 2), [][2]int{{20, 1}, {20, 1}}},
		{"hidden and off screen", []placed{{x: 2}, {3, icon.Icon{Flags: icon.AsHidden}}, {x: -1}, {x: 257}}, [][2]int{{2, 1}}},
	} {
		s := newScene(t, nil)
		for _, p := range c.icons {
			s.add(s.ownerAt(p.x, 32, 0), p.Icon)
		}
		var got [][2]int
		for _, cluster := range s.icons.Clusters(nil, screen) {
			got = append(got, [2]int{int(cluster.Screen[0]), cluster.Count})
			s.expect(cluster.Screen[1] == 32 && cluster.Icon == *get[icon.Icon](s, cluster.Entity), c.name, cluster)
		}
		s.expect(slices.Equal(got, c.want), c.name, got)
	}
}

func TestClustersFollowTheCamera(t *testing.T) {
	s := newScene(t, nil)
	s.add(s.ownerAt(0, 0, 0), icon.Icon{})
	s.add(s.ownerAt(1, 0, 0), icon.Icon{})
	// At 90 degrees over 200 pixels, a metre at distance d is 100/d pixels.
	for distance, want := range map[float32]int{9: 2, 11: 1, -11: 0} {
		camera := mgl32.Perspective(mgl32.DegToRad(90), 1, 0.1, 100).Mul4(mgl32.Translate3D(0, 0, -distance))
		got := s.icons.Clusters(nil, icon.View{ViewProjection: camera, Width: 200, Height: 200})
		s.expect(len(got) == want, "by distance", got)
	}
}

func TestLeaderIsSteadyUntilItResolves(t *testing.T) {
	s := newScene(t, nil)
	first, second := s.ownerAt(20, 20, 0), s.ownerAt(21, 20, 0)
	leader, other := s.add(first, icon.Icon{}).entity, s.add(second, icon.Icon{}).entity
	leads := func(want ark.Entity) {
		t.Helper()
		got := s.icons.Clusters(nil, screen)
		s.expect(len(got) == 1 && got[0].Entity == want, "the leader", got)
	}
	s.add(first, icon.Icon{Value: 1}) // Being marked moves it behind the other in storage.
	leads(leader)
	s.frame(func(b icon.Buffer) { b.Remove(first, fire, none) })
	leads(other)
}

func TestClustersMatchASearchOfAll(t *testing.T) {
	s, random := newScene(t, nil), rand.New(rand.NewPCG(1, 2))
	var icons []shown
	owners := make([]ark.Entity, 1000)
	s.frame(func(b icon.Buffer) {
		for i := range owners {
			owners[i] = s.ownerAt(random.Float32()*316-30, random.Float32()*188-30, 0)
			b.Add(owners[i], icon.Icon{Priority: icon.Priority(random.IntN(256))})
		}
	})
	for _, owner := range owners {
		icons = append(icons, s.only(owner))
	}
	slices.SortStableFunc(icons, func(a, b shown) int { return int(b.Priority) - int(a.Priority) })
	view := screen
	view.Margin = 31
	for _, radius := range []float32{0.5, 10, 1000} {
		s.config.Layers[icon.DefaultLayer].ClusterRadius = radius
		want := make([]icon.Cluster, 1) // Clusters appends.
		for _, i := range icons {
			best, reach := 0, radius
			for n := 1; n < len(want); n++ {
				if distance := want[n].Icon.Location.Sub(i.Location).Len(); distance <= reach {
					best, reach = n, distance
				}
			}
			if best == 0 {
				want = append(want, icon.Cluster{Entity: i.entity, Icon: i.Icon, Count: 1})
			} else {
				want[best].Count++
			}
		}
		got := s.icons.Clusters(make([]icon.Cluster, 1), view)
		if !slices.EqualFunc(got, want, func(a, b icon.Cluster) bool { return a.Entity == b.Entity && a.Count == b.Count }) {
			t.Errorf("radius %v: the %d clusters differ from the %d expected", radius, len(got), len(want))
		}
	}
}
