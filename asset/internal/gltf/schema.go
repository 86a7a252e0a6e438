package gltf

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// These are the parts of the schema that a model needs. They are our own
// because real files write 6.0 for 6 and -1 for "none", which libraries refuse.

type document struct {
	Asset              struct{ Version, MinVersion word }
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Extensions         json.RawMessage
	Scene              ref
	Scenes             []struct{ Nodes []ref }
	Nodes              []node
	Meshes             []mesh
	Skins              []skin
	Animations         []animation
	Accessors          []accessor
	BufferViews        []bufferView
	Buffers            []buffer
	Materials          []material
	Textures           []texture
	Images             []imageEntry
	Samplers           []struct{ MagFilter, WrapS, WrapT natural }
}

type node struct {
	Name                                 string
	Children                             []ref
	Mesh, Skin                           ref
	Matrix, Translation, Rotation, Scale []float32
	Weights                              []float32
	Extensions, Extras                   json.RawMessage
}

type mesh struct {
	Name       string
	Primitives []primitive
	Weights    []float32
	Extras     json.RawMessage
}

type primitive struct {
	Attributes        map[string]ref
	Indices, Material ref
	Mode              *natural
	Targets           []map[string]ref
	Extras            json.RawMessage
	Extensions        struct {
		Draco *struct {
			BufferView ref
			Attributes map[string]natural
		} `json:"KHR_draco_mesh_compression"`
	}
}

type skin struct {
	Joints              []ref
	InverseBindMatrices ref
}

type animation struct {
	Name     string
	Channels []channel
	Samplers []sampler
	Extras   json.RawMessage
}

type channel struct {
	Sampler ref
	Target  struct {
		Node       ref
		Path       string
		Extensions struct {
			Pointer struct{ Pointer string } `json:"KHR_animation_pointer"`
		}
	}
}

type sampler struct {
	Input, Output ref
	Interpolation word
}

type accessor struct {
	location
	Count      natural
	Type       string
	Normalized bool
	Sparse     *struct {
		Count           natural
		Indices, Values location
	}
}

// A location is where an accessor's numbers lie, or those of a sparse part of it.
type location struct {
	BufferView                ref
	ByteOffset, ComponentType natural

	decoded []byte // In place of a buffer view, what Draco gave.
}

type bufferView struct {
	span
	Extensions struct {
		EXT *meshoptView `json:"EXT_meshopt_compression"`
		KHR *meshoptView `json:"KHR_meshopt_compression"`
	}
}

type meshoptView struct {
	span
	Count        natural
	Mode, Filter string
}

// A span is a part of a buffer.
type span struct {
	Buffer                             ref
	ByteOffset, ByteLength, ByteStride natural
}

type buffer struct {
	URI        string
	Extensions struct {
		EXT struct{ Fallback bool } `json:"EXT_meshopt_compression"`
		KHR struct{ Fallback bool } `json:"KHR_meshopt_compression"`
	}
}

type material struct {
	Name                 string
	AlphaMode            string
	AlphaCutoff          *float32
	DoubleSided          bool
	PBRMetallicRoughness struct {
		BaseColorFactor  []float32
		BaseColorTexture *textureInfo
	}
	Extensions struct {
		Glossy *struct {
			DiffuseFactor  []float32
			DiffuseTexture *textureInfo
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	}

	text []byte // All of it, for its finish.
}

func (m *material) UnmarshalJSON(text []byte) error {
	type fields material
	m.text = slices.Clone(text)
	return json.Unmarshal(text, (*fields)(m))
}

// A finish is the rest of a material. It is decoded apart, so that a fault in it costs only a warning.
type finish struct {
	PBRMetallicRoughness struct {
		MetallicFactor, RoughnessFactor *float32
		MetallicRoughnessTexture        *mapInfo
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *mapInfo
	EmissiveFactor                                   []float32
	Extensions                                       struct {
		Unlit    *struct{}                           `json:"KHR_materials_unlit"`
		Emissive struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
		Glossy   *struct {
			GlossinessFactor          *float32
			SpecularGlossinessTexture *struct{}
		} `json:"KHR_materials_pbrSpecularGlossiness"`
		Toon *struct {
			ShadeColorFactor     []float32
			ShadeMultiplyTexture *mapInfo
			ShadingShiftFactor   float32
			ShadingToonyFactor   *float32
		} `json:"VRMC_materials_mtoon"`
	}
}

type mapInfo struct {
	textureInfo
	Scale, Strength *float32
}

type textureInfo struct {
	Index      ref
	TexCoord   natural
	Extensions struct {
		Transform *struct {
			Offset, Scale []float32
			Rotation      float32
			TexCoord      *natural
		} `json:"KHR_texture_transform"`
	}
}

type texture struct {
	Source, Sampler ref
	Extensions      struct {
		WebP struct{ Source ref } `json:"EXT_texture_webp"`
	}
}

type imageEntry struct {
	URI        string
	BufferView ref
}

// A natural is a whole number that is not negative. One too large for any file
// is held at the largest int32, so that the product of two fits an int64.
type natural int

func (n *natural) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	number, err := strconv.ParseFloat(string(text), 64)
	if err != nil || number < 0 || number != math.Trunc(number) {
		return &json.UnmarshalTypeError{Value: string(text[:min(len(text), 24)]), Type: reflect.TypeFor[uint]()}
	}
	*n = natural(min(number, math.MaxInt32))
	return nil
}

// A ref is an optional index into one of the document's lists. Its zero value is none.
type ref uint32

func refTo(index int) ref { return ref(index) + 1 }
func (r ref) set() bool   { return r != 0 }
func (r ref) index() int  { return int(r) - 1 }

func (r *ref) UnmarshalJSON(text []byte) error {
	if string(text) == "-1" || string(text) == "-1.0" || string(text) == "null" {
		return nil
	}
	var index natural
	err := index.UnmarshalJSON(text)
	*r = refTo(int(index))
	return err
}

// A word is text, though some files give a number.
type word string

func (v *word) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(v)) != nil {
		*v = word(text)
	}
	return nil
}
