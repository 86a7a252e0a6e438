// Bake works on models offline: it converts them, changes rest poses, moves clips from one
// character to another, edits clips, makes levels of detail, and finds faults in rigs and clips.
package main

import (
	"github.com/spf13/cobra"

	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/textfile"
)

func main() { cli.Main(newRootCommand()) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bake",
		Short: "Change rest poses, retarget and edit clips, and check models",
		Long: `Bake changes rest poses, retargets and edits clips, and checks models.

It reads glTF (.glb, .gltf, .vrm), FBX and BVH, and writes glTF. The word "demo"
in place of a file is the built-in character. It exits with 1 for a bad file or
a failed check, and with 2 for a bad command line.`,
		Example: `  bake info Knight.glb
  bake convert Knight.fbx -o Knight.glb
  bake rest Knight.glb --tpose -o Knight-T.glb
  bake retarget Knight.glb walk.bvh run.glb -o Knight-moving.glb
  bake edit Knight.glb --reduce --compress -o Knight-small.glb
  bake check models/ --strict`,
		PersistentPreRun: warnOfEncodings,
	}
	root.AddCommand(newConvertCommand(), newRestCommand(), newRetargetCommand(), newEditCommand(), newLODCommand(), newBuildCommand(), newCheckCommand(), newCoverageCommand(), newInfoCommand(), newDemoCommand(), newSampleCommand(), newAdaptersCommand())
	return root
}

// warnOfEncodings looks at the JSON files that flags name, whose readers return no warnings.
func warnOfEncodings(command *cobra.Command, _ []string) {
	for _, name := range []string{"pose", "shape", "map", "springs"} {
		if flag := command.Flag(name); flag != nil && textfile.NeedsGuess(flag.Value.String()) {
			cli.Warn(command.ErrOrStderr(), flag.Value.String(), textfile.Guessed)
		}
	}
}
