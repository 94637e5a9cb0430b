" Vim's workload: highlighting, indenting, substituting, sorting and a script.
syntax on
execute 'view' $IN .. '/code/jsrun.c'
setlocal noreadonly filetype=c
let groups = {}
for line in range(1, 700)
  for column in range(1, col([line, '$']), 4)
    let group = synIDattr(synID(line, column, 1), 'name')
    let groups[group] = get(groups, group, 0) + 1
  endfor
endfor
silent normal! gg=G
silent %substitute/\<js_\(\w\+\)(/\=toupper(submatch(1)) .. '('/g
silent global/^static/normal! A // local
let results = [string(sort(items(groups))), line2byte('$')]

enew!
call setline(1, readfile($IN .. '/orders', '', 8000))
sort /^\d\+,/
silent global/returned$/delete _
let revenue = {}
for row in map(getline(1, '$'), {_, text -> split(text, ',')})
  let revenue[row[2]] = get(revenue, row[2], 0) + row[4] * str2float(row[5])
endfor
call add(results, string(sort(items(revenue))))

enew!
call setline(1, readfile($IN .. '/text', '', 2000))
setlocal textwidth=60
silent normal! gqG
call add(results, line('$'))

enew!
call setline(1, results)
%print
quitall!
