package animator

import (
	"bytes"
	"encoding/json"
)

// plainTransition has a transition's fields, and none of its methods.
type plainTransition Transition

// MarshalJSON writes FromList, if there is one, as "from".
func (t Transition) MarshalJSON() ([]byte, error) {
	if t.FromList == nil {
		return json.Marshal(plainTransition(t))
	}
	return json.Marshal(struct {
		From []string `json:"from"`
		plainTransition
	}{t.FromList, plainTransition(t)})
}

// UnmarshalJSON reads "from" into From, or if it is a list, into FromList.
func (t *Transition) UnmarshalJSON(data []byte) error {
	var either struct {
		From json.RawMessage `json:"from"`
	}
	if json.Unmarshal(data, &either) != nil || !bytes.HasPrefix(either.From, []byte("[")) {
		return json.Unmarshal(data, (*plainTransition)(t))
	}
	return json.Unmarshal(data, &struct {
		From *[]string `json:"from"`
		*plainTransition
	}{&t.FromList, (*plainTransition)(t)})
}
