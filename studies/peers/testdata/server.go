// A server whose behaviour is known, by its argument.
package main

import (
	"log"
	"net/http"
	"os"
	"sync"
	"time"
)

func main() {
	wait := func() {}
	switch os.Args[1] {
	case "stall": // for 200 ms of every second
		began := time.Now()
		wait = func() { time.Sleep(200*time.Millisecond - (time.Since(began)+500*time.Millisecond)%time.Second) }
	case "workers": // four, of 5 ms each. They are booked by the clock, so that late timers cost no capacity.
		var mu sync.Mutex
		var free [4]time.Time
		next := 0
		wait = func() {
			mu.Lock()
			done := time.Now()
			if free[next].After(done) {
				done = free[next]
			}
			done = done.Add(5 * time.Millisecond)
			free[next], next = done, (next+1)%len(free)
			mu.Unlock()
			time.Sleep(time.Until(done))
		}
	}
	http.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		wait()
		w.Write([]byte("ok"))
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("ASSAY_PORT"), nil))
}
