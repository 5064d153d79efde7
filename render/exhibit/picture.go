package exhibit

// A Picture is a figure that a study's own program drew. It is numbered with the charts.
type Picture struct {
	Format string // "svg", "png", "jpeg", "gif" or "webp"
	Data   []byte // an SVG must be one that runs no script and loads nothing
}
