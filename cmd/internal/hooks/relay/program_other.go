//go:build !linux

package relay

import (
	"os"
	"strconv"
)

// Program tells this process's executable from any other, and from a later one at the same path.
func Program() string {
	name, _ := os.Executable()
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 10) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}
