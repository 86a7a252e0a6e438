package humanoid

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinew/sinew/skeleton"
)

// build makes a skeleton from chains, each starting at a joint of an earlier one, or at a new root.
// In a name, * stands for each side in turn.
func build(sides [2]string, chains ...string) *skeleton.Model {
	s := &skeleton.Skeleton{}
	for _, chain := range chains {
		for _, side := range sides {
			parent := -1
			for name := range strings.SplitSeq(strings.ReplaceAll(chain, "*", side), ",") {
				j := slices.IndexFunc(s.Joints, func(joint skeleton.Joint) bool { return joint.Name == name })
				if j < 0 {
					j, s.Joints = len(s.Joints), append(s.Joints, skeleton.Joint{Name: name, Parent: parent, Rest: skeleton.Identity()})
				}
				parent = j
			}
		}
	}
	return &skeleton.Model{Skeleton: s}
}

func TestConventions(t *testing.T) {
	type convention struct {
		sides  [2]string
		chains []string
		want   string // Root, hips, spine, chest, neck, head, and on one side leg to toes, shoulder to hand, and the index finger's first.
	}
	conventions := map[string]convention{
		"Unreal": {[2]string{"l", "r"}, []string{"root,ik_foot_root,ik_foot_*", "root,ik_hand_root,ik_hand_gun,ik_hand_*",
			"root,pelvis,spine_01,spine_02,spine_03,spine_04,spine_05,neck_01,neck_02,head", "pelvis,thigh_*,thigh_twist_01_*",
			"thigh_*,calf_*,foot_*,ball_*", "spine_05,clavicle_*,upperarm_*,upperarm_twist_01_*", "upperarm_*,lowerarm_*,hand_*,index_metacarpal_*,index_01_*"},
			"root,pelvis,spine_01,spine_05,neck_01,head,thigh_*,calf_*,foot_*,ball_*,clavicle_*,upperarm_*,lowerarm_*,hand_*,index_01_*"},
		"Rigify, flattened": {[2]string{"L", "R"}, []string{"root,DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.005,DEF-spine.006",
			"root,DEF-pelvis.*", "root,DEF-thigh.*,DEF-thigh.*.001,DEF-shin.*,DEF-shin.*.001,DEF-foot.*,DEF-toe.*", "root,DEF-shoulder.*",
			"root,DEF-upper_arm.*,DEF-upper_arm.*.001,DEF-forearm.*,DEF-forearm.*.001,DEF-hand.*,DEF-palm.01.*,DEF-f_index.01.*"},
			"root,DEF-spine,DEF-spine.001,DEF-spine.003,DEF-spine.004,DEF-spine.006,DEF-thigh.*,DEF-shin.*,DEF-foot.*,DEF-toe.*,DEF-shoulder.*,DEF-upper_arm.*,DEF-forearm.*,DEF-hand.*,DEF-f_index.01.*"},
		"Rigify's metarig": {[2]string{"L", "R"}, []string{"metarig,spine,spine.001,spine.002,spine.003,spine.004,spine.005,spine.006",
			"spine,thigh.*,shin.*,foot.*,heel.02.*", "foot.*,toe.*", "spine.003,shoulder.*,upper_arm.*,forearm.*,hand.*"},
			",spine,spine.001,spine.003,spine.004,spine.006,thigh.*,shin.*,foot.*,toe.*,shoulder.*,upper_arm.*,forearm.*,hand.*,"},
		"VRoid": {[2]string{"L", "R"}, []string{"Root,J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_UpperChest,J_Bip_C_Neck,J_Bip_C_Head",
			"J_Bip_C_Hips,J_Bip_*_UpperLeg,J_Bip_*_LowerLeg,J_Bip_*_Foot,J_Bip_*_ToeBase",
			"J_Bip_C_UpperChest,J_Bip_*_Shoulder,J_Bip_*_UpperArm,J_Bip_*_LowerArm,J_Bip_*_Hand,J_Bip_*_Index1"},
			"Root,J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_UpperChest,J_Bip_C_Neck,J_Bip_C_Head,J_Bip_*_UpperLeg,J_Bip_*_LowerLeg,J_Bip_*_Foot,J_Bip_*_ToeBase,J_Bip_*_Shoulder,J_Bip_*_UpperArm,J_Bip_*_LowerArm,J_Bip_*_Hand,J_Bip_*_Index1"},
		"VRM": {[2]string{"left", "right"}, []string{"hips,spine,chest,neck,head", "hips,*UpperLeg,*LowerLeg,*Foot,*Toes", "chest,*Shoulder,*UpperArm,*LowerArm,*Hand,*IndexProximal"},
			",hips,spine,chest,neck,head,*UpperLeg,*LowerLeg,*Foot,*Toes,*Shoulder,*UpperArm,*LowerArm,*Hand,*IndexProximal"},
		"CMU, for 3ds Max": {[2]string{"L", "R"}, []string{"Hips,lowerback,Chest,Chest2,lowerneck,Neck,Head", "Hips,*HipJoint,*Hip,*Knee,*Ankle,*Toe,*Toe_end", "Chest2,*Collar,*Shoulder,*Elbow,*Wrist"},
			",Hips,lowerback,Chest2,lowerneck,Head,*Hip,*Knee,*Ankle,*Toe,*Collar,*Shoulder,*Elbow,*Wrist,"},
		"CMU's own": {[2]string{"l", "r"}, []string{"root,lowerback,upperback,thorax,lowerneck,upperneck,head", "root,*hipjoint,*femur,*tibia,*foot,*toes", "thorax,*clavicle,*humerus,*radius,*wrist,*hand"},
			",root,lowerback,thorax,lowerneck,head,*femur,*tibia,*foot,*toes,*clavicle,*humerus,*radius,*hand,"},
		"Biped": {[2]string{"L", "R"}, []string{"Bip01,Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Neck,Bip01 Head", "Bip01 Spine,Bip01 * Thigh,Bip01 * Calf,Bip01 * Foot,Bip01 * Toe0",
			"Bip01 Neck,Bip01 * Clavicle,Bip01 * UpperArm,Bip01 * Forearm,Bip01 * Hand,Bip01 * Finger1"},
			",Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Neck,Bip01 Head,Bip01 * Thigh,Bip01 * Calf,Bip01 * Foot,Bip01 * Toe0,Bip01 * Clavicle,Bip01 * UpperArm,Bip01 * Forearm,Bip01 * Hand,Bip01 * Finger1"},
	}
	for _, prefix := range []string{"", "mixamorig:", "mixamorig12", "mixamorig_", "Character1_", "R_Robot_", "Arm_", "Top"} {
		with := func(text string) string { return strings.ReplaceAll(text, "@", prefix) }
		conventions["Mixamo with "+prefix] = convention{[2]string{"Left", "Right"}, []string{with("Armature,@Hips,@Spine,@Spine1,@Spine2,@Neck,@Head,@HeadTop_End"),
			with("@Hips,@*UpLeg,@*Leg,@*Foot,@*ToeBase,@*Toe_End"), with("@Spine2,@*Shoulder,@*Arm,@*ForeArm,@*Hand,@*HandIndex1")},
			with(",@Hips,@Spine,@Spine2,@Neck,@Head,@*UpLeg,@*Leg,@*Foot,@*ToeBase,@*Shoulder,@*Arm,@*ForeArm,@*Hand,@*HandIndex1")}
	}
	for name, change := range map[string]func(string) string{
		"a suffix":       func(joint string) string { return joint + "_Armature" },
		"serial numbers": func(joint string) string { return fmt.Sprintf("%s_0%d", joint, len(joint)) },
		"both":           func(joint string) string { return fmt.Sprintf("%s_Armature_%d", joint, len(joint)) },
		"Maya's escapes": strings.NewReplacer(".", "FBXASC046", " ", "FBXASC032").Replace,
	} {
		each := func(list string) string { return regexp.MustCompile(`[^,]+`).ReplaceAllStringFunc(list, change) }
		for _, base := range []string{"Mixamo with mixamorig:", "Biped", "Rigify's metarig"} {
			c := convention{sides: conventions[base].sides, want: each(conventions[base].want)}
			for _, chain := range conventions[base].chains {
				c.chains = append(c.chains, each(chain))
			}
			conventions[base+" and "+name] = c
		}
	}
	for name, c := range conventions {
		model := build(c.sides, c.chains...)
		rig, _ := Find(model, nil)
		for _, side := range Sides {
			var got []string
			for _, j := range slices.Concat(rig[:firstSided], rig[side.Of(UpperLeg):side.Of(firstFinger)], []int{rig[side.Of(Finger(1, 0))]}) {
				got = append(got, "")
				if j >= 0 {
					got[len(got)-1] = model.Skeleton.Joints[j].Name
				}
			}
			if got, want := strings.Join(got, ","), strings.ReplaceAll(c.want, "*", c.sides[side]); got != want {
				t.Errorf("%s:\n got %s\nwant %s", name, got, want)
			}
		}
	}
}
