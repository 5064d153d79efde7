# Its clock is made up, so that verdicts are certain. Every fifth sample is slow, so a mean is no median.
member() { value=${line#*\"$1\":}; [ "$value" = "$line" ] && value=0; value=${value%%[,\}]*}; }
send() { printf '{"kind":"json","bytes":%d}\n%s' ${#1} $1; }
tick=0
while read -r line <&3; do
	op=${line#*:\"}
	case ${op%%\"*} in
	generate) member size; in=$value; echo {} ;;
	prepare) member func; func=$value; echo {} ;;
	input) send $in ;;
	answer) send $out ;;
	time)
		case $func in
		*add*) out=$((in + in)) cost=$((in * 10000 + 1000)) ;;
		*shift*) out=$((in << 1)) cost=$((in * 15000 + 1000)) ;;
		*count*) out=$((in * 2)) cost=$((in * in * 10000 + 1000)) ;;
		*) out=$((in * 2 + 1)) cost=1 ;;
		esac
		tick=$((tick + 1))
		member calls; echo "{\"ns\":$((cost * value * (1000 + $$ % 7 + (tick % 5 == 0) * 400) / 1000)),\"calls\":$value}" ;;
	check) [ $((out % 2)) = 0 ] && echo {} || echo '{"wrong":"it is odd"}' ;;
	*) echo {} ;;
	esac >&4
done
