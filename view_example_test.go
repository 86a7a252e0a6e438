package sinew_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
)

// A character behind the camera is still posed for the sun, so that it casts its shadow.
func ExampleService_SetViews() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	hero := must(svc.Spawn(must(svc.Add(demo.Character()))))
	hero.Place(mgl32.Translate3D(0, 0, 10))

	camera := mgl32.Perspective(1, 1.5, 0.1, 100) // It looks down -Z.
	sun := mgl32.Ortho(-30, 30, -30, 30, -30, 30).Mul4(mgl32.HomogRotate3DX(1))
	svc.SetViews(sinew.View{ViewProjection: camera}, sinew.View{ViewProjection: sun, Shadow: true})
	if err := svc.Update(0); err != nil {
		log.Panic(err)
	}
	fmt.Println(hero.InView(0), hero.InView(1))
	// Output: false true
}

// Below a tenth of the screen's height, the character is posed in every third frame and without its thumbs.
func ExampleLevels() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character(), sinew.Levels(
		sinew.Level{MinSize: 0.1},
		sinew.Level{Rate: 3, Still: []string{"thumb1.l", "thumb1.r"}},
	)))
	hero := must(svc.Spawn(rig))
	svc.SetView(mgl32.Perspective(1, 1.5, 0.1, 100))
	for _, distance := range []float32{5, 50} {
		hero.Place(mgl32.Translate3D(0, 0, -distance))
		if err := svc.Update(1.0 / 60); err != nil {
			log.Panic(err)
		}
		fmt.Printf("level %d at %v m\n", must(hero.Read()).Level, distance)
	}
	// Output:
	// level 0 at 5 m
	// level 1 at 50 m
}
