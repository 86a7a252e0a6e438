package main

// ImGui is C++. Linked like this, the program starts without the compiler's DLLs.

// #cgo LDFLAGS: -static
import "C"
