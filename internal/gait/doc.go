// Package gait finds when a clip's feet are on the ground, how fast it walks,
// and where its feet slide. It suits any number of legs. Up is +Y.
//
//	if legs, ok := gait.FindLegs(model); ok {
//		g := legs.Analyse(clip) // g.Contacts, g.Speed(), g.Slides
//	}
package gait
