-- Presses keys in Neovim as a writer would, in scripts/maren.dlg, with the demo running.

local thread

local function wait(what, is_so)
  for _ = 1, 1200 do
    if is_so() then return end
    vim.defer_fn(function() coroutine.resume(thread) end, 100)
    coroutine.yield()
  end
  error("never: " .. what .. "; the line is " .. vim.api.nvim_get_current_line())
end

local function line_is(pattern)
  wait(pattern, function() return vim.api.nvim_get_current_line():find(pattern) end)
end

local function has_hint(words)
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
    return hint.inlay_hint.label:find(words, 1, true) ~= nil
  end)
end

local function act()
  wait("the server attaches", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  vim.lsp.inlay_hint.enable()
  wait("the line on screen is marked", function() return has_hint("on screen") end)
  vim.api.nvim_input("/six boats<CR>cwseventeen<Esc>")
  line_is("seventeen boats")

  vim.api.nvim_input("Go-> lig<C-x><C-o>")
  line_is("^%-> light$")
  vim.api.nvim_input("<Esc>")
  wait("insert mode ends", function() return vim.fn.mode() == "n" end)
  vim.lsp.buf.rename("kindle")
  line_is("^%-> kindle$")

  vim.api.nvim_input("/No. You fetched<CR>")
  line_is("You fetched")
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == "Play from here" end })
  wait("the game comes to the cursor", function()
    local line = vim.fn.line(".") - 1
    local range = { start = { line = line, character = 0 }, ["end"] = { line = line + 1, character = 0 } }
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0, range = range })):any(function(hint)
      return hint.inlay_hint.position.line == line
    end)
  end)
end

thread = coroutine.create(function()
  local has_passed, why = pcall(act)
  io.stdout:write(has_passed and "passed\n" or tostring(why) .. "\n")
  vim.cmd(has_passed and "wall | qall" or "cquit")
end)
vim.schedule(function() coroutine.resume(thread) end)
