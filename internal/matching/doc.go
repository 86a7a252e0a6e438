// Package matching is the data and the arithmetic of motion matching: a database of frames
// and their features, an exact search of it, and the trajectory that a character is steered along.
// It knows no service. Package animator plays what it finds.
//
// The method is Simon Clavet's, from "Motion Matching and The Road to Next-Gen Animation" (GDC 2016).
//
// Points of the ground are complex numbers, Z + iX, as in package centering.
package matching
