# Stands in for KataGo's analysis engine: sh scripted_katago.sh MANNER [QUERIES]
#
# Black's lead is the number of stones in the query. After that many queries it hangs or crashes, as its manner says.
manner=$1
left=${2:-1000}
while read -r line; do
    id=${line#*\"id\":\"}
    id=${id%%\"*}
    if [ "$id" = models ]; then
        echo '{"id":"models","models":[{"internalName":"script"}]}'
        continue
    fi
    echo "$line" >>asked
    left=$((left - 1))
    if [ $left -lt 0 ]; then
        [ "$manner" = crash ] && echo 'out of luck' >&2 && exit 3
        continue
    fi

    visits=${line#*maxVisits\":}
    stones=$(echo "$line" | grep -o '\["[BW]",' | wc -l)
    score="\"visits\":${visits%%,*},\"winrate\":0.5,\"scoreLead\":$stones"
    reply="{\"id\":\"$id\",\"rootInfo\":{$score},\"moveInfos\":[{\"move\":\"A1\",$score,\"pv\":[\"A1\",\"pass\"]}]}"
    case $manner:$id in
        backwards:*) (sleep "0.$((9 - id))" && echo "$reply") & ;;
        slow:*)
            for _ in $(seq 16); do
                echo "{\"id\":\"$id\",\"isDuringSearch\":true}" && sleep 0.25
            done
            echo "$reply"
            ;;
        junk:2) echo "{\"id\":\"$id\",\"rootInfo\":{\"visits\":1,\"winrate\":7},\"moveInfos\":[]}" ;;
        junk:3) echo "{\"id\":\"$id\",\"rootInfo\":[]}" ;;
        junk:4 | junk:5) printf '{"id":"%s","error":"no \\u001b[2J"}\n' "$id" ;;
        junk:*)
            printf 'Hello \377\n\n[1,\n{"id":"77"}\n{"error":"?"}\n{"id":"%s","warning":"odd"}\n' "$id"
            head -c 5000000 /dev/zero | tr '\0' '[' && echo
            echo "$reply" && echo "$reply"
            ;;
        *) echo "$reply" ;;
    esac
done
