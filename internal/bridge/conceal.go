package bridge

// Conceal hides a *sinew.Character on behalf of its entity, or stops doing so. Unlike the
// game's own SetVisible, that is neither saved nor changed by a restore. The root package sets it.
var Conceal func(character any, concealed bool)
