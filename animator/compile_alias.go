package animator

import "github.com/sinew/sinew/skeleton"

func (c *compiler) addAliases() {
	for i, alias := range c.definition.Aliases {
		at := place{}.at("aliases", i).called("alias %.100q", alias.Name)
		c.require(at.at("name"), alias.Name != "", "it needs a name")
		c.require(at, c.aliases[alias.Name] == nil, "there are two of that name")
		clip, err := c.rig.Clip(alias.Clip)
		if err == nil && alias.Mirrored {
			c.images[clip], err = clip.Mirrored()
			clip = c.images[clip]
		}
		if !c.ok(at.at("clip"), err) {
			return
		}
		c.aliases[alias.Name] = clip
	}
}

// isImage reports whether one of the compiler's clips is an alias's mirror image.
func (c *compiler) isImage(source *skeleton.Clip) bool {
	for _, image := range c.images {
		if c.sources[image] == source {
			return true
		}
	}
	return false
}

// imageOf returns the compiler's copy of a clip's mirror image, or nil if the graph does not play that.
func (c *compiler) imageOf(name string) *skeleton.Clip {
	clip, _ := c.Clip(name)
	return c.sources[c.images[clip]]
}
