package main

import (
	"encoding/json"
	"fmt"
	"strconv"
)

func Concat(n int) (s string) {
	for i := range n {
		s += strconv.Itoa(i)
	}
	return s
}

func Grow(n int) (list []int) {
	for i := range n {
		list = append(list, i)
	}
	return list
}

func Format(n int) (words []string) {
	for i := range n {
		words = append(words, fmt.Sprintf("%05d", i))
	}
	return words
}

func Marshal(n int) []byte {
	text, _ := json.Marshal(make([]struct{ A, B int }, n))
	return text
}

type Node struct{ Left, Right *Node }

func Tree(n int) *Node {
	if n == 0 {
		return nil
	}
	return &Node{Tree(n / 2), Tree((n - 1) / 2)}
}
