// An overlay adds this file to a Go server, since Go itself writes counts only on a clean exit. It joins net/http, which
// every SDK imports, because the cover tool cannot read an overlaid file in the server's own packages.

package http

import (
	"os"
	"os/signal"
	"runtime/coverage"
	"syscall"
	"time"
)

func init() {
	folder := os.Getenv("GOCOVERDIR")
	if folder == "" {
		return
	}
	write := func() {
		if coverage.WriteCountersDir(folder) == nil {
			_ = coverage.ClearCounters()
		}
	}
	ending := make(chan os.Signal, 1)
	signal.Notify(ending, syscall.SIGTERM)
	go func() {
		ticks := time.Tick(time.Second)
		for {
			select {
			case <-ticks:
				write()
			case <-ending:
				write()
				signal.Stop(ending)
				if self, err := os.FindProcess(os.Getpid()); err == nil {
					_ = self.Signal(syscall.SIGTERM)
				}
			}
		}
	}()
}
