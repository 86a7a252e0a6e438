// Mode INDICES: each index is a variable-length difference from one of two running
// values, so that two interleaved sequences both stay cheap.

package meshopt

import (
	"encoding/binary"
	"errors"
)

const (
	indicesHeader   = 0xd1
	indicesTailSize = 4
)

var errLongNumber = errors.New("a number is longer than 5 bytes")

func decodeIndices(dst []byte, stride int, src []byte) error {
	body, _, err := splitStream(src, indicesHeader, indicesTailSize)
	if err != nil {
		return err
	}
	var running [2]uint32
	for ; len(dst) > 0; dst = dst[stride:] {
		var code uint32
		if code, body, err = readVarint(body); err != nil {
			return err
		}
		running[code&1] += unzigzag(code >> 1)
		putIndex(dst, stride, running[code&1])
	}
	if len(body) > 0 {
		return errLeftover
	}
	return nil
}

func readVarint(src []byte) (value uint32, rest []byte, err error) {
	wide, size := binary.Uvarint(src)
	switch {
	case size == 0:
		return 0, nil, errShort
	case size < 0 || size > binary.MaxVarintLen32:
		return 0, nil, errLongNumber
	}
	return uint32(wide), src[size:], nil
}

func putIndex(dst []byte, stride int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(dst, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(dst, index)
	}
}
