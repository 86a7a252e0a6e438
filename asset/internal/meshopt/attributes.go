// Mode ATTRIBUTES: each element is stored as its difference from the one before.
// Elements come in blocks; a block stores one plane of differences for each byte
// of the element, and a plane is cut into groups of 16 with a bit width each.

package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

const (
	attributesV0 = 0xa0
	attributesV1 = 0xa1

	maxStride        = 256
	maxBlockBytes    = 8192
	maxBlockElements = 256
	groupSize        = 16
	paddedTailV0     = 32
)

// widthsV0 are the bits for each value that a group of version 0 may have.
var widthsV0 = [4]int{0, 2, 4, 8}

// blockSize returns how many bytes of elements make a block.
func blockSize(stride int) int {
	return stride * min(maxBlockBytes/stride&^(groupSize-1), maxBlockElements)
}

// A channel is four neighbouring bytes of the element. The low half of its mode
// says how they differ from the element before.
const (
	byteDeltas  = 0
	shortDeltas = 1
	rotatedXOR  = 2 // The high half of the mode is the rotation.
)

// A plane holds one byte of the difference for each element of a block.
type plane [maxBlockElements]byte

func decodeAttributes(dst []byte, stride int, src []byte) error {
	channels := stride / 4
	header, tailSize, paddedSize := byte(attributesV0), stride, paddedTailV0
	if len(src) > 0 && src[0] == attributesV1 {
		header, tailSize, paddedSize = attributesV1, stride+channels, 24
	}
	body, tail, err := splitStream(src, header, max(tailSize, paddedSize))
	if err != nil {
		return err
	}
	tail = tail[len(tail)-tailSize:]
	previous := tail[:stride]
	var modes [maxStride / 4]byte
	copy(modes[:], tail[stride:])
	for i, mode := range modes[:channels] {
		if mode > shortDeltas && mode&15 != rotatedXOR {
			return fmt.Errorf("channel %d has the unknown mode %#02x", i, mode)
		}
	}

	blockBytes := blockSize(stride)
	for len(dst) > 0 {
		block := dst[:min(len(dst), blockBytes)]
		if body, err = decodeBlock(block, previous, modes[:channels], body, header); err != nil {
			return err
		}
		previous, dst = block[len(block)-stride:], dst[len(block):]
	}
	if len(body) > 0 {
		return errLeftover
	}
	return nil
}

// decodeBlock fills dst with the elements that follow previous, and returns what is left of src.
func decodeBlock(dst, previous, modes, src []byte, header byte) (rest []byte, err error) {
	stride := len(previous)
	count := len(dst) / stride
	var controls []byte
	if header == attributesV1 {
		if len(src) < len(modes) {
			return nil, errShort
		}
		controls, src = src[:len(modes)], src[len(modes):]
	}
	var planes [4]plane
	for channel, mode := range modes {
		for i := range planes {
			if header == attributesV1 {
				src, err = planes[i].readControlled(count, controls[channel]>>(2*i)&3, src)
			} else {
				src, err = planes[i].readGroups(count, widthsV0, src)
			}
			if err != nil {
				return nil, err
			}
		}
		accumulate(dst[4*channel:], count, stride, &planes, mode, binary.LittleEndian.Uint32(previous[4*channel:]))
	}
	return src, nil
}

// readControlled reads a plane of version 1, whose control picks its form.
func (p *plane) readControlled(count int, control byte, src []byte) (rest []byte, err error) {
	switch control {
	case 0:
		return p.readGroups(count, [4]int{0, 1, 2, 4}, src)
	case 1:
		return p.readGroups(count, [4]int{1, 2, 4, 8}, src)
	case 2:
		clear(p[:count])
		return src, nil
	}
	if len(src) < count {
		return nil, errShort
	}
	return src[copy(p[:count], src):], nil
}

// readGroups reads two bits for each group that choose among widths, and then the groups.
func (p *plane) readGroups(count int, widths [4]int, src []byte) (rest []byte, err error) {
	groups := (count + groupSize - 1) / groupSize
	choiceBytes := (groups + 3) / 4
	if len(src) < choiceBytes {
		return nil, errShort
	}
	choices, src := src[:choiceBytes], src[choiceBytes:]
	for g := range groups {
		width := widths[choices[g/4]>>(g%4*2)&3]
		if src, err = readGroup((*[groupSize]byte)(p[g*groupSize:]), width, src); err != nil {
			return nil, err
		}
	}
	return src, nil
}

// readGroup unpacks 16 values of width bits. Below 8 bits, a value of all ones
// stands for a whole byte that comes after the packed ones.
func readGroup(dst *[groupSize]byte, width int, src []byte) (rest []byte, err error) {
	size := groupSize * width / 8
	if len(src) < size {
		return nil, errShort
	}
	var packed uint64 // The first value is in the highest bits.
	switch width {
	case 0:
		clear(dst[:])
		return src, nil
	case 1:
		packed = bits.Reverse64(uint64(binary.LittleEndian.Uint16(src)))
	case 2:
		packed = uint64(binary.BigEndian.Uint32(src)) << 32
	case 4:
		packed = binary.BigEndian.Uint64(src)
	default:
		return src[copy(dst[:], src):], nil
	}
	src = src[size:]
	escape := byte(1)<<width - 1
	for i := range dst {
		packed = bits.RotateLeft64(packed, width)
		value := byte(packed) & escape
		if value == escape {
			if len(src) == 0 {
				return nil, errShort
			}
			value, src = src[0], src[1:]
		}
		dst[i] = value
	}
	return src, nil
}

// accumulate turns a channel's differences into values, starting from value,
// and writes them stride bytes apart.
func accumulate(dst []byte, count, stride int, planes *[4]plane, mode byte, value uint32) {
	for i := range count {
		delta := uint32(planes[0][i]) | uint32(planes[1][i])<<8 | uint32(planes[2][i])<<16 | uint32(planes[3][i])<<24
		switch mode {
		case byteDeltas:
			value = addLanes(value, delta, 0x01010101, 8)
		case shortDeltas:
			value = addLanes(value, delta, 0x00010001, 16)
		default:
			value ^= bits.RotateLeft32(delta, -int(mode>>4))
		}
		binary.LittleEndian.PutUint32(dst[i*stride:], value)
	}
}

// addLanes adds zigzag-coded deltas to value in lanes of width bits, with no
// carry between lanes. The lowest bit of each lane is set in low.
func addLanes(value, deltas, low uint32, width int) uint32 {
	high := low << (width - 1)
	deltas = deltas>>1&^high ^ (deltas&low)*(1<<width-1)
	return (value&^high + deltas&^high) ^ (value^deltas)&high
}
