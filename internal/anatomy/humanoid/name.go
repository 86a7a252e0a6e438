package humanoid

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinew/sinew/skeleton"
)

// A name is a joint's name taken apart.
type name struct {
	side   Side
	word   string // The longest known word that it ends in, once sides, numbers and filler are gone.
	helper bool   // It is an IK handle, a twist joint or the like, whatever else it says.
	twists bool   // It is named as a joint that spreads a limb's twist is.
	number string // What follows the last word.
}

var (
	// tokens splits "LHipJoint", "upper_arm.L" and "Bip01 L UpperArm" into words and numbers.
	tokens   = regexp.MustCompile(`[A-Z][a-z]+|[a-z]+|[A-Z]+|\d+`)
	capitals = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	sideWord = regexp.MustCompile(`(?i)(left|right)`)
	escape   = regexp.MustCompile(`FBXASC\d{3}`) // Maya writes a character that it does not allow by its code.
	serial   = regexp.MustCompile(`_\d+$`)       // Sketchfab numbers every joint.

	filler  = strings.Fields("joint jnt bone bind bn skin def deform sh proximal intermediate distal fk x")
	helpers = strings.Fields("ik pole ctrl twist roll tweak mch end nub tip top site target slot socket share")

	fingerWords = [Fingers][]string{{"thumb", "thumbmetacarpal"}, {"index", "indexfinger"}, {"middle", "mid", "middlefinger"},
		{"ring", "ringfinger"}, {"pinky", "little", "pinkie", "littlefinger", "pinkyfinger"}}

	// partWords are ranked. A weak word counts only where no joint has a stronger:
	// "shoulder" is the upper arm of a rig that goes on with "elbow", and Mixamo's "leg" is a shin.
	partWords = [firstFinger][]string{
		UpperLeg: {"thigh thighbend upleg upperleg legupper femur", "leg", "hip"},
		LowerLeg: {"shin calf lowerleg lowleg leglower knee tibia", "leg"},
		Foot:     {"foot", "ankle", "leg"},
		Toes:     {"toe toes toebase ball", "foot leg"},
		Shoulder: {"clavicle collar collarbone shoulder"},
		UpperArm: {"upperarm uparm armupper humerus shldr shldrbend", "arm", "shoulder"},
		LowerArm: {"forearm lowerarm lowarm armlower elbow radius forearmbend", "arm"},
		Hand:     {"hand", "wrist", "arm palm"},
	}

	vocabulary = slices.Concat(
		strings.Fields("root hips pelvis spine neck lowerneck upperneck necklower neckupper head skull finger middlehand"),
		slices.Concat(fingerWords[:]...),
		strings.Fields(strings.Join(slices.Concat(partWords[:]...), " ")),
	)
)

// parseAll takes each joint's name apart, without what exporters add to all of them.
func parseAll(joints []skeleton.Joint) []name {
	texts, numbered := make([]string, len(joints)), 0
	for j, joint := range joints {
		texts[j] = escape.ReplaceAllStringFunc(joint.Name, func(code string) string {
			character, _ := strconv.Atoi(code[len(code)-3:])
			return string(rune(character))
		})
		if serial.MatchString(texts[j]) {
			numbered++
		}
	}
	if 3*numbered > 2*len(joints) {
		for j := range texts {
			texts[j] = serial.ReplaceAllString(texts[j], "")
		}
	}
	prefix, suffix := commonPrefix(texts), commonSuffix(texts)
	all := make([]name, len(joints))
	for j, text := range texts {
		all[j] = parse(strings.TrimSuffix(strings.TrimPrefix(text, prefix), suffix))
	}
	return all
}

// commonPrefix returns the longest text that most names start with, and that so says nothing about any of them.
func commonPrefix(texts []string) (longest string) {
	all := slices.Sorted(slices.Values(texts))
	for i, last := range all[len(all)*2/3:] {
		n := 0
		for n < min(len(all[i]), len(last)) && all[i][n] == last[n] {
			n++
		}
		if n > len(longest) {
			longest = last[:n]
		}
	}
	return longest
}

// commonSuffix returns the longest ending, from a separator on, that over half of the names have.
func commonSuffix(texts []string) (longest string) {
	counts := map[string]int{}
	for _, text := range texts {
		for i := max(0, len(text)-100); i < len(text); i++ {
			if suffix := text[i:]; strings.ContainsAny(suffix[:1], "_.- ") {
				counts[suffix]++
				if 2*counts[suffix] > len(texts) && len(suffix) > len(longest) && parse(suffix).side == middle {
					longest = suffix
				}
			}
		}
	}
	return longest
}

func parse(text string) name {
	text = text[strings.LastIndexAny(text, ":|")+1:]
	text = sideWord.ReplaceAllString(capitals.ReplaceAllString(text, "$1 $2"), " $1 ")
	n := name{side: middle}
	var words []string
	for _, token := range tokens.FindAllString(text, -1) {
		token = strings.ToLower(token)
		if (token[0] == 'l' || token[0] == 'r') && slices.Contains(vocabulary, token[1:]) { // As in "lfemur".
			n.side, token = map[byte]Side{'l': Left, 'r': Right}[token[0]], token[1:]
		}
		switch {
		case token == "l" || token == "left":
			n.side = Left
		case token == "r" || token == "right":
			n.side = Right
		case token[0] <= '9':
			n.number = token
		case !slices.Contains(filler, token):
			words, n.number = append(words, token), ""
		}
	}
	n.twists = slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, "twist") || word == "roll" }) || strings.Contains(text, "捩")
	for start := range words {
		if word := strings.Join(words[start:], ""); slices.Contains(vocabulary, word) {
			n.word = word
			n.helper = start > 0 && slices.Contains(helpers, words[start-1])
			break
		}
	}
	return n
}

// finger returns which finger a joint belongs to, or -1. Biped numbers them: "Finger0" to "Finger42".
func (n name) finger() int {
	if n.word == "finger" && n.number != "" && n.number[0] < '0'+Fingers {
		return int(n.number[0] - '0')
	}
	return slices.IndexFunc(fingerWords[:], func(words []string) bool { return slices.Contains(words, n.word) })
}

func (n name) is(words string) bool {
	return !n.helper && slices.Contains(strings.Fields(words), n.word)
}

// Twisters reports which joints are named as twist joints are.
func Twisters(s *skeleton.Skeleton) []bool {
	twists := make([]bool, len(s.Joints))
	for j, n := range parseAll(s.Joints) {
		twists[j] = n.twists
	}
	return twists
}

// IsHand reports whether a joint is named as a hand is.
func IsHand(text string) bool { return parse(serial.ReplaceAllString(text, "")).is("hand") }
