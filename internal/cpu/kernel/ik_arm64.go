//go:build !purego

package kernel

var ikNEON = IKSet{
	Compose: ikComposeNEON, Turn: ikTurnNEON, TurnPartly: ikTurnPartlyNEON, Raise: ikRaiseNEON, StartAim: ikStartAimNEON, Aim: ikAimNEON,
	TwoBone:   LimbKernel{ikTwoBoneNEON, ikTwoBonePairNEON},
	FitFoot:   LimbKernel{ikFitFootNEON, ikFitFootPairNEON},
	PlaceFoot: LimbKernel{ikPlaceFootNEON, ikPlaceFootPairNEON},
}

func ikComposeNEON(job *IKJob)
func ikTurnNEON(job *IKJob)
func ikTurnPartlyNEON(job *IKJob)
func ikRaiseNEON(job *IKJob)
func ikPlaceFootNEON(job *IKJob)
func ikTwoBoneNEON(job *IKJob)
func ikStartAimNEON(job *IKJob)
func ikAimNEON(job *IKJob)
func ikFitFootNEON(job *IKJob)
func ikTwoBonePairNEON(job *IKJob)
func ikFitFootPairNEON(job *IKJob)
func ikPlaceFootPairNEON(job *IKJob)
