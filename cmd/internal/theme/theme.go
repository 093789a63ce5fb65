// Package theme is the look that the console and the report share.
package theme

import _ "embed" // for the style sheet

// CSS comes before a page's own.
//
//go:embed theme.css
var CSS string
