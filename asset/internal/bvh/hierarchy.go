package bvh

import (
	"fmt"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

var properties = map[string]skeleton.Channel{"POSITION": skeleton.Translation, "ROTATION": skeleton.Rotation, "SCALE": skeleton.Scale}

// readHierarchy reads up to and including the word MOTION.
func (r *reader) readHierarchy() error {
	r.accept("HIERARCHY")
	for open := -1; ; {
		var err error
		switch word := r.keyword(); {
		case word == "ROOT" && open < 0, word == "JOINT" && open >= 0:
			open, err = r.openJoint(open, r.name())
		case open < 0 && len(r.channels) == 0:
			return r.unexpected("ROOT")
		case open < 0 && (word == "MOTION" || r.ended):
			return nil
		case open < 0:
			return r.unexpected("MOTION")
		case word == "END" || word == "ENDSITE":
			r.name()
			open, err = r.openJoint(open, r.skeleton.Joints[open].Name+"_end")
		case word == "OFFSET":
			err = r.readOffset(&r.skeleton.Joints[open])
		case word == "CHANNELS":
			err = r.readChannels(open)
		case word == "}":
			open = r.skeleton.Joints[open].Parent
		default:
			return r.unexpected(fmt.Sprintf("OFFSET, CHANNELS, JOINT, End Site or the } of %.100q", r.skeleton.Joints[open].Name))
		}
		if err != nil {
			return err
		}
	}
}

func (r *reader) openJoint(parent int, name string) (int, error) {
	joint := len(r.skeleton.Joints)
	if err := intake.Within(joint+1, r.Limits.Joints, "joints", "Joints"); err != nil {
		return 0, err
	}
	if err := intake.Within(joint+1, r.Limits.Nodes, "nodes", "Nodes"); err != nil {
		return 0, err
	}
	if err := r.Reserve(len(name), 1); err != nil {
		return 0, err
	}
	if r.keyword() != "{" {
		return 0, r.unexpected("{")
	}
	r.skeleton.Joints = append(r.skeleton.Joints, skeleton.Joint{Name: name, Parent: parent, Rest: skeleton.Identity(), Node: joint})
	r.channels = append(r.channels, nil)
	return joint, nil
}

func (r *reader) readOffset(joint *skeleton.Joint) error {
	for axis := range joint.Rest.Translation {
		number, err := r.number()
		if err != nil {
			return err
		}
		joint.Rest.Translation[axis] = float32(number)
	}
	// Some files go on with a rest rotation, which the frames' own rotations replace.
	ahead := r.scanner
	for range 3 {
		if _, err := ahead.number(); err != nil {
			return nil
		}
	}
	r.scanner = ahead
	return nil
}

func (r *reader) readChannels(joint int) error {
	const most = 9
	if r.channels[joint] != nil || joint != len(r.channels)-1 {
		return fmt.Errorf("joint %.100q must list its CHANNELS once, before its children", r.skeleton.Joints[joint].Name)
	}
	count, err := r.number()
	if err != nil || count < 0 || count > most || count != float64(int(count)) {
		return r.unexpected("a count of channels from 0 to 9")
	}
	r.channels[joint] = make([]channel, int(count))
	for i := range r.channels[joint] {
		word := r.keyword()
		property, known := properties[word[min(1, len(word)):]]
		if !known || word[0] < 'X' || word[0] > 'Z' {
			return r.unexpected("a channel such as Xposition or Zrotation")
		}
		r.channels[joint][i] = channel{property, int(word[0] - 'X')}
	}
	r.width += int(count)
	return nil
}
