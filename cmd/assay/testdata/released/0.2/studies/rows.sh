# The name is put together, so only watching the script shows which file it reads.
name=pri
while read -r line; do echo "$line"; done <"${name}ces.csv"
