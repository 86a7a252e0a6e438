package ui

// ImGui is C++. Linked like this, a program or a test starts without the compiler's DLLs.

// #cgo LDFLAGS: -static
import "C"
