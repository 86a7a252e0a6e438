//go:build !purego

package kernel

// Every arm64 processor that Go runs on has NEON.
func accelerated() []*Set { return []*Set{&neon} }

// MostSolo and CheapPlays come from the estimates of scripts/cycles.
var neon = Set{
	Name: "neon", Width: 8,
	Fetch: fetchNEON, Base: baseNEON, Blend: blendNEON, Add: addNEON, Shape: shapeNEON, Settle: settleNEON,
	Solo: soloNEON, MostSolo: 5, CheapPlays: 2, IK: &ikNEON, Springs: &springsNEON,
	Gather: gatherNEON, Emit: emitNEON, EmitWorlds: emitWorldsNEON,
	NearPoints: nearPointsNEON, NearBoxes: nearBoxesNEON,
	Compose: [...]func(*BlockJob){composeRNEON, composeTRNEON, composeTRSNEON},
	Morph:   morphNEON,
	Skin:    [...]func(*SkinJob){skinNEON, skinTangentsNEON, skinUnevenNEON, skinUnevenTangentsNEON},
	Dual:    [...]func(*DualJob){dualNEON, dualTangentsNEON, dualUnevenNEON, dualUnevenTangentsNEON},
	Mix:     mixNEON,
}

func fetchNEON(job *BlendJob)
func baseNEON(job *BlendJob)
func blendNEON(job *BlendJob)
func addNEON(job *BlendJob)
func shapeNEON(job *ShapeJob)
func settleNEON(job *SettleJob)
func soloNEON(job *SoloJob)
func gatherNEON(job *BlockJob)
func composeRNEON(job *BlockJob)
func composeTRNEON(job *BlockJob)
func composeTRSNEON(job *BlockJob)
func emitNEON(job *BlockJob)
func emitWorldsNEON(job *BlockJob)
func morphNEON(job *MorphJob)
func nearPointsNEON(job *SearchJob)
func nearBoxesNEON(job *SearchJob)
func skinNEON(job *SkinJob)
func skinTangentsNEON(job *SkinJob)
func skinUnevenNEON(job *SkinJob)
func skinUnevenTangentsNEON(job *SkinJob)
func dualNEON(job *DualJob)
func dualTangentsNEON(job *DualJob)
func dualUnevenNEON(job *DualJob)
func dualUnevenTangentsNEON(job *DualJob)
func mixNEON(job *MixJob)
