package icon_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

// Two neighbours have problems, which show as one icon from afar.
func Example() {
	const (
		thirsty icon.Kind = iota
		onFire
	)
	world := ark.NewWorld()
	ark.AddResource(&world, &icon.Config{
		Kinds:  []icon.Template{thirsty: {Lift: 2}, onFire: {Lift: 2}},
		Layers: []icon.Style{icon.DefaultLayer: {Appear: 0.2, Resolve: 0.5, ClusterRadius: 24}},
	})
	icons, scheduler := icon.NewSystem(&world), ecs.NewScheduler(&world, nil)
	if err := scheduler.Add(ecs.PreRender, icons); err != nil {
		log.Fatal(err)
	}
	houses := ark.NewMap[icon.Position](&world)

	buffer := icons.Open(0)
	buffer.Add(houses.NewEntity(&icon.Position{Vec3: mgl32.Vec3{0, 0, 0}}), icon.Icon{Kind: thirsty, Priority: icon.Warning})
	buffer.Add(houses.NewEntity(&icon.Position{Vec3: mgl32.Vec3{4, 0, 0}}), icon.Icon{Kind: onFire, Priority: icon.Error})
	buffer.Close()
	if err := scheduler.Update(1.0 / 60); err != nil {
		log.Fatal(err)
	}

	view := icon.View{ViewProjection: mgl32.Ortho2D(-64, 64, -64, 64), Width: 512, Height: 512}
	for _, cluster := range icons.Clusters(nil, view) {
		fmt.Println(cluster.Icon.Kind == onFire, cluster.Count, cluster.Screen)
	}
	// Output: true 2 [272 248]
}

// A tool previews a change to a house. The preview's icon knows the icon that it stands in for.
func Example_preview() {
	const thirsty icon.Kind = 0
	world := ark.NewWorld()
	ark.AddResource(&world, &icon.Config{Kinds: []icon.Template{thirsty: {}}})
	icons := icon.NewSystem(&world)
	house := ark.NewMap[icon.Position](&world).NewEntity(&icon.Position{})
	preview := ark.NewMap2[icon.Position, ecs.Temp](&world).NewEntity(&icon.Position{}, &ecs.Temp{Original: house})

	buffer := icons.Open(0)
	buffer.Add(house, icon.Icon{Kind: thirsty})
	buffer.Add(preview, icon.Icon{Kind: thirsty, Flags: icon.AsTemp})
	buffer.Close()
	if _, err := icons.Update(ecs.Frame{}); err != nil {
		log.Fatal(err)
	}

	for _, temporary := range ecs.NewLookup[icon.List](&world).Get(preview).All() {
		original := ecs.NewLookup[ecs.Temp](&world).Get(temporary).Original
		fmt.Println(ecs.NewLookup[ecs.Owner](&world).Get(original).Entity == house)
	}
	// Output: true
}
