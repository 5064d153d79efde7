while read -r x y; do echo "${x#-}"; done
