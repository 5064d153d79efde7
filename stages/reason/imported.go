package reason

// SizesCompete says that imported benchmarks of several sizes stand as candidates. Its text is the setting that parts them.
var SizesCompete = kind("sizes-compete")
