//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func accelerated() (sets []*Set) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL {
		sets = append(sets, &avx512)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, &avx2)
	}
	return sets
}

var avx2 = Set{
	Name: "avx2", Width: 8,
	Fetch: fetchAVX2, Base: baseAVX2, Blend: blendAVX2, Add: addAVX2, Shape: shapeAVX2, Settle: settleAVX2,
	Solo: soloAVX2, MostSolo: 3, CheapPlays: 3, IK: &ikAVX2, Springs: &springsAVX2,
	Gather: gatherAVX2, Emit: emitAVX2, EmitWorlds: emitWorldsAVX2,
	NearPoints: nearPointsAVX2, NearBoxes: nearBoxesAVX2,
	Compose: [...]func(*BlockJob){composeRAVX2, composeTRAVX2, composeTRSAVX2},
	Morph:   morphAVX2,
	Skin:    [...]func(*SkinJob){skinAVX2, skinTangentsAVX2, skinUnevenAVX2, skinUnevenTangentsAVX2},
	Dual:    [...]func(*DualJob){dualAVX2, dualTangentsAVX2, dualUnevenAVX2, dualUnevenTangentsAVX2},
	Mix:     mixAVX2,
}

var avx512 = Set{
	Name: "avx512", Width: 16,
	Fetch: fetchAVX512, Base: baseAVX512, Blend: blendAVX512, Add: addAVX512, Shape: shapeAVX512, Settle: settleAVX512,
	Solo: soloAVX512, MostSolo: 4, CheapPlays: 4, IK: &ikAVX2, Springs: &springsAVX512,
	Gather: gatherAVX512, Emit: emitAVX512, EmitWorlds: emitWorldsAVX512,
	NearPoints: nearPointsAVX512, NearBoxes: nearBoxesAVX512,
	Compose: [...]func(*BlockJob){composeRAVX512, composeTRAVX512, composeTRSAVX512},
	Morph:   morphAVX512,
	Skin:    [...]func(*SkinJob){skinAVX512, skinTangentsAVX512, skinUnevenAVX512, skinUnevenTangentsAVX512},
	Dual:    [...]func(*DualJob){dualAVX512, dualTangentsAVX512, dualUnevenAVX512, dualUnevenTangentsAVX512},
	Mix:     mixAVX2,
}

func fetchAVX2(job *BlendJob)
func baseAVX2(job *BlendJob)
func blendAVX2(job *BlendJob)
func addAVX2(job *BlendJob)
func shapeAVX2(job *ShapeJob)
func settleAVX2(job *SettleJob)
func soloAVX2(job *SoloJob)
func gatherAVX2(job *BlockJob)
func composeRAVX2(job *BlockJob)
func composeTRAVX2(job *BlockJob)
func composeTRSAVX2(job *BlockJob)
func emitAVX2(job *BlockJob)
func emitWorldsAVX2(job *BlockJob)
func morphAVX2(job *MorphJob)
func nearPointsAVX2(job *SearchJob)
func nearBoxesAVX2(job *SearchJob)
func skinAVX2(job *SkinJob)
func skinTangentsAVX2(job *SkinJob)
func skinUnevenAVX2(job *SkinJob)
func skinUnevenTangentsAVX2(job *SkinJob)
func dualAVX2(job *DualJob)
func dualTangentsAVX2(job *DualJob)
func dualUnevenAVX2(job *DualJob)
func dualUnevenTangentsAVX2(job *DualJob)
func mixAVX2(job *MixJob)

func fetchAVX512(job *BlendJob)
func baseAVX512(job *BlendJob)
func blendAVX512(job *BlendJob)
func addAVX512(job *BlendJob)
func shapeAVX512(job *ShapeJob)
func settleAVX512(job *SettleJob)
func soloAVX512(job *SoloJob)
func gatherAVX512(job *BlockJob)
func composeRAVX512(job *BlockJob)
func composeTRAVX512(job *BlockJob)
func composeTRSAVX512(job *BlockJob)
func emitAVX512(job *BlockJob)
func emitWorldsAVX512(job *BlockJob)
func morphAVX512(job *MorphJob)
func nearPointsAVX512(job *SearchJob)
func nearBoxesAVX512(job *SearchJob)
func skinAVX512(job *SkinJob)
func skinTangentsAVX512(job *SkinJob)
func skinUnevenAVX512(job *SkinJob)
func skinUnevenTangentsAVX512(job *SkinJob)
func dualAVX512(job *DualJob)
func dualTangentsAVX512(job *DualJob)
func dualUnevenAVX512(job *DualJob)
func dualUnevenTangentsAVX512(job *DualJob)
