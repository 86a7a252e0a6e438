package meshopt

// EncodeAttributes returns the stream of mode ATTRIBUTES, in version 0, for one
// or more elements. The stride must be a multiple of 4, up to 256.
func EncodeAttributes(data []byte, stride int) []byte {
	stream := []byte{attributesV0}
	first := data[:stride]
	previous, blockBytes := first, blockSize(stride)
	for len(data) > 0 {
		block := data[:min(len(data), blockBytes)]
		count := len(block) / stride
		for at, last := range previous {
			var p plane
			for i := range count {
				value := block[i*stride+at]
				delta := int8(value - last)
				p[i], last = byte(delta<<1^delta>>7), value
			}
			stream = p.appendGroups(stream, count)
		}
		previous, data = block[len(block)-stride:], data[len(block):]
	}
	stream = append(stream, make([]byte, max(0, paddedTailV0-stride))...)
	return append(stream, first...)
}

// appendGroups is the inverse of readGroups, and gives each group the width that makes it shortest.
func (p *plane) appendGroups(stream []byte, count int) []byte {
	groups, choices := (count+groupSize-1)/groupSize, len(stream)
	stream = append(stream, make([]byte, (groups+3)/4)...)
	for g := range groups {
		group := (*[groupSize]byte)(p[g*groupSize:])
		if *group == [groupSize]byte{} {
			continue
		}
		choice, shortest := 3, groupSize
		for c := 1; c <= 2; c++ {
			size := groupSize * widthsV0[c] / 8
			for _, value := range group {
				if value >= 1<<widthsV0[c]-1 {
					size++
				}
			}
			if size < shortest {
				choice, shortest = c, size
			}
		}
		stream[choices+g/4] |= byte(choice) << (g % 4 * 2)
		stream = appendGroup(stream, group, widthsV0[choice])
	}
	return stream
}

func appendGroup(stream []byte, group *[groupSize]byte, width int) []byte {
	if width == 8 {
		return append(stream, group[:]...)
	}
	escape, packed := byte(1)<<width-1, len(stream)
	stream = append(stream, make([]byte, groupSize*width/8)...)
	for i, value := range group {
		stream[packed+i*width/8] |= min(value, escape) << (8 - width - i*width%8)
		if value >= escape {
			stream = append(stream, value)
		}
	}
	return stream
}
