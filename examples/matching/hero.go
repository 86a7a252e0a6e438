package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// offTheGround names the takes that a player who only steers has not asked for.
var offTheGround = regexp.MustCompile(`(?i)hop|leap|jump`)

// loadModel returns the built-in character with the captures in a folder, or with none its own idle, walk and run.
// A game would retarget ahead of time, with bake retarget.
func loadModel(folder string) (*skeleton.Model, error) {
	model := demo.Character()
	if folder == "" {
		model.Clips = slices.DeleteFunc(model.Clips, func(c *skeleton.Clip) bool { return !slices.Contains([]string{"idle", "walk", "run"}, c.Name) })
		return model, nil
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var takes []*skeleton.Model
	for _, file := range files {
		if !slices.Contains([]string{".bvh", ".fbx", ".glb", ".gltf"}, strings.ToLower(filepath.Ext(file.Name()))) || offTheGround.MatchString(file.Name()) {
			continue
		}
		take, err := asset.Load(filepath.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		for _, clip := range take.Clips { // Many files give their clips the same name.
			clip.Name = strings.TrimSuffix(file.Name(), filepath.Ext(file.Name())) + strings.Repeat(" "+clip.Name, min(len(take.Clips)-1, 1))
		}
		takes = append(takes, take)
	}
	if len(takes) == 0 {
		return nil, fmt.Errorf("%s has no captures", folder)
	}
	model.Clips = nil
	var clips []*skeleton.Clip
	for _, take := range takes {
		moved, err := bake.Retarget(model, take, bake.RetargetOptions{Takes: takes})
		if err != nil {
			return nil, err
		}
		clips = append(clips, moved.Clips...)
	}
	model.Clips = clips
	return model, nil
}

// definition is the whole graph: one state, which matches all of the rig's clips and their mirror images.
var definition = &animator.Definition{Layers: []animator.Layer{{States: []animator.State{{
	Name: "move", Matching: &animator.Matching{Clips: []animator.MatchRange{{Clip: "*"}}, Mirror: true},
}}}}}

// A hero is a character, the animator that is steered, and the stack that locks its feet.
type hero struct {
	sinew.Character
	*animator.Animator
	stack *animator.Stack
}

func newHero(svc *sinew.Service, model *skeleton.Model) (*hero, error) {
	rig, err := svc.Add(model)
	if err != nil {
		return nil, err
	}
	graph, err := animator.Compile(definition, rig)
	if err != nil {
		return nil, err
	}
	h := &hero{}
	if h.Character, err = svc.Spawn(rig); err != nil {
		return nil, err
	}
	if h.Animator, err = animator.New(graph, h.Character); err != nil {
		return nil, err
	}
	h.stack = animator.NewStack(h.Character, h.NewFeet())
	return h, nil
}

// update comes before the service's, with the same dt.
func (h *hero) update(dt float64) error {
	return errors.Join(h.Update(dt), h.stack.Update(dt))
}
