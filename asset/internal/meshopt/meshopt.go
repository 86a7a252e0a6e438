// Package meshopt decodes buffer views that are compressed with the glTF extensions
// EXT_meshopt_compression and KHR_meshopt_compression, and encodes them for the first.
//
// Any input is safe to decode. The caller supplies the output, and the memory
// used besides it is fixed.
package meshopt

import (
	"errors"
	"fmt"
)

var (
	errShort    = errors.New("the data ends early")
	errLeftover = errors.New("data is left over after the last element")
)

// Decode fills dst with the count elements of stride bytes that src holds.
// The length of dst must be count*stride, and src must be the exact stream.
// The mode and filter are spelt as in the extension; an empty filter is "NONE".
// After an error the content of dst is unspecified.
func Decode(dst []byte, count, stride int, src []byte, mode, filter string) error {
	if err := decode(dst, count, stride, src, mode, filter); err != nil {
		return fmt.Errorf("meshopt: %w", err)
	}
	return nil
}

func decode(dst []byte, count, stride int, src []byte, mode, filter string) error {
	if stride <= 0 || len(dst)%stride != 0 || len(dst)/stride != count {
		return fmt.Errorf("%d elements with byteStride %d do not make %d bytes", count, stride, len(dst))
	}
	if filter == "" {
		filter = "NONE"
	}
	switch mode {
	case "ATTRIBUTES":
		if stride%4 != 0 || stride > maxStride {
			return fmt.Errorf("mode ATTRIBUTES needs a byteStride that is a multiple of 4 up to %d, not %d", maxStride, stride)
		}
		applyFilter, err := chooseFilter(filter, stride)
		if err != nil {
			return err
		}
		if err := decodeAttributes(dst, stride, src); err != nil {
			return err
		}
		applyFilter(dst)
		return nil
	case "TRIANGLES", "INDICES":
		if stride != 2 && stride != 4 {
			return fmt.Errorf("mode %s needs a byteStride of 2 or 4, not %d", mode, stride)
		}
		if filter != "NONE" {
			return fmt.Errorf("mode %s takes no filter, but has %q", mode, filter)
		}
		if mode == "TRIANGLES" {
			return decodeTriangles(dst, stride, src)
		}
		return decodeIndices(dst, stride, src)
	}
	return fmt.Errorf("unknown mode %q", mode)
}

// splitStream checks that src starts with header, and cuts the rest into a
// body and the last tailSize bytes.
func splitStream(src []byte, header byte, tailSize int) (body, tail []byte, err error) {
	if len(src) > 0 && src[0] != header {
		return nil, nil, fmt.Errorf("the header byte %#02x is not that of a known version of this mode", src[0])
	}
	end := len(src) - tailSize
	if end < 1 {
		return nil, nil, errShort
	}
	return src[1:end], src[end:], nil
}

// unzigzag maps 0, 1, 2, 3... to 0, -1, 1, -2... in two's complement.
func unzigzag(v uint32) uint32 {
	return v>>1 ^ -(v & 1)
}
