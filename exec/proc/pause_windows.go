package proc

func watchStops(*pulse) {}
