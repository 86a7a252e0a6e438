package skeleton_test

import (
	"testing"

	"github.com/sinew/sinew/skeleton"
)

// No mesh uses the joints that a collider, a centre or a constraint's source is on.
func TestWearBringsAllThatTheRiggingOfClothesNeeds(t *testing.T) {
	onHips := func(names ...string) *skeleton.Skeleton {
		s := &skeleton.Skeleton{Joints: []skeleton.Joint{{Name: "hips", Parent: -1, Rest: skeleton.Identity()}}}
		for _, name := range names {
			s.Joints = append(s.Joints, skeleton.Joint{Name: name, Rest: skeleton.Identity()})
		}
		return s
	}
	const unused, hem, buckle, guard, center, driver, motor = 1, 2, 3, 4, 5, 6, 7
	skirt := &skeleton.Model{
		Skeleton: onHips("unused", "hem", "buckle", "guard", "center", "driver", "motor"),
		Meshes:   []*skeleton.Mesh{{Joint: hem}, {Joint: buckle}},
		Rigging: skeleton.Rigging{
			Springs: &skeleton.Springs{
				Chains:    []skeleton.SpringChain{{Joints: []skeleton.SpringJoint{{Joint: hem}}, Tip: [3]float32{0, -1, 0}, Center: new(center), Colliders: []int{1}}},
				Colliders: []skeleton.Collider{{Joint: unused}, {Joint: guard}},
			},
			Constraints: []skeleton.JointConstraint{{Joint: driver, Source: motor, Weight: 1}, {Joint: buckle, Source: driver, Weight: 1}},
		},
	}
	worn, _ := (&skeleton.Model{Skeleton: onHips()}).Wear(skirt)
	if err := worn.Validate(); err != nil {
		t.Fatal(err)
	}
	name := func(joint int) string { return worn.Skeleton.Joints[joint].Name }
	if chain := worn.Springs.Chains[0]; len(chain.Colliders) != 1 || name(worn.Springs.Colliders[chain.Colliders[0]].Joint) != "guard" {
		t.Errorf("the colliders are %v", chain.Colliders)
	}
	if got := worn.Springs.Chains[0].Center; got == nil || name(*got) != "center" {
		t.Error("the centre is lost")
	}
	if c := worn.Constraints; len(c) != 2 || name(c[0].Source) != "motor" || name(c[1].Source) != "driver" {
		t.Errorf("the constraints are %v", c)
	}
	if _, err := worn.Skeleton.Find("unused"); err == nil {
		t.Error("a joint that nothing needs came along")
	}
}
