package ecs

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
)

// ParentJoint makes an entity's [Transform] relative to a joint of its [Parent],
// as a sword is to a hand. The joint is that of the parent's [Pose], or else the
// one that its [Character] will show in this frame, constraints included.
type ParentJoint struct{ Index int }

// A hierarchy follows parents and their joints.
type hierarchy struct {
	transforms Lookup[Transform]
	worlds     Lookup[WorldMatrix]
	parents    Lookup[Parent]
	joints     Lookup[ParentJoint]
	characters Lookup[Character]
	poses      Lookup[Pose]

	forecast sinew.Forecast
	visited  []ark.Entity
	// Scratch for placeNow, whose locals would be allocated.
	placing Character
	world   mgl32.Mat4
}

func newHierarchy(world *ark.World) hierarchy {
	return hierarchy{
		transforms: NewLookup[Transform](world), worlds: NewLookup[WorldMatrix](world),
		parents: NewLookup[Parent](world), joints: NewLookup[ParentJoint](world),
		characters: NewLookup[Character](world), poses: NewLookup[Pose](world),
	}
}

// throughJoint takes a child's matrix to its parent's space, if it hangs from a joint. After an error it is as it was.
func (h *hierarchy) throughJoint(matrix *mgl32.Mat4, child, parent ark.Entity, dt float64) error {
	joint := h.joints.Get(child)
	if joint == nil {
		return nil
	}
	pose, character := h.poses.Get(parent), h.characters.Get(parent)
	switch {
	case pose != nil && joint.Index >= 0 && joint.Index < len(pose.Matrices):
		*matrix = pose.Matrices[joint.Index].Mul4(*matrix)
	case pose == nil && character != nil && !character.Alive(): // A writer's character is not there until the service's Update.
	case pose == nil && character != nil && joint.Index >= 0 && joint.Index < len(character.Rig().Model().Skeleton.Joints):
		if err := h.forecast.Set(*character, dt); err != nil {
			return err
		}
		*matrix = h.forecast.Joint(joint.Index).Mul4(*matrix)
	default:
		return fmt.Errorf("its parent %d has no character or pose with a joint %d", parent.ID(), joint.Index)
	}
	return nil
}

// placeNow places a character by worldNow.
func (h *hierarchy) placeNow(entity ark.Entity, character Character, dt float64) {
	if h.worldNow(&h.world, entity, dt) {
		h.placing = character
		bridge.Open(&h.placing).Move(&h.world)
	}
}

// worldNow sets the matrix that the transform system would give an entity now. That system reports the faults.
func (h *hierarchy) worldNow(matrix *mgl32.Mat4, entity ark.Entity, dt float64) (placed bool) {
	*matrix, h.visited = mgl32.Ident4(), h.visited[:0]
	for !slices.Contains(h.visited, entity) {
		h.visited = append(h.visited, entity)
		local, parent := h.transforms.Get(entity), h.parents.Get(entity)
		if local == nil {
			if world := h.worlds.Get(entity); world != nil {
				*matrix = world.Mul4(*matrix)
				return true
			}
			break
		}
		if placed {
			*matrix = local.Matrix().Mul4(*matrix)
		} else {
			setMatrix(matrix, local)
			placed = true
		}
		if parent == nil || !h.transforms.Has(parent.Entity) && !h.worlds.Has(parent.Entity) {
			break
		}
		_ = h.throughJoint(matrix, entity, parent.Entity, dt)
		entity = parent.Entity
	}
	return placed
}
