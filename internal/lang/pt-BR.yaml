label.proposal: Proposta
label.action: Ação
label.target: Destino
label.arguments: Argumentos
label.changes: O que mudou
label.scope: Escopo
label.proposer: Proposta por
label.reason: Segundo o modelo
label.approvals: Aprovações
label.state: Situação
label.decide_by: Decidir até
label.start_by: Iniciar até
label.digest: Hash
label.output: Resultado
label.error: Erro
label.comment: Comentário
label.warning: Atenção
label.history: Histórico
label.created: Data
label.facts: Segundo a aplicação
label.rule: Regra

proposal.revision: "revisão {{.Revision}}"
proposal.target_is_proposer: a aplicação que a propôs
label.budget: Orçamento
label.conversation: Conversa
role.user: Cliente
role.assistant: Assistente
role.tool: Ferramenta
proposal.defaulted: "Estes campos foram omitidos, e o Visto preencheu os valores padrão: {{.Names}}."
proposal.waits_for_customer: Isto é executado no aplicativo. Se ele não tiver um processo em segundo plano, uma aprovação tardia só terá efeito quando o cliente escrever de novo, e expira se ele não escrever.
budget.use: "{{.Name}}: isto soma {{.Amount}} a um total de {{.Before}}; o limite é {{.Limit}} em {{.Window}}."
budget.over: "Isso ultrapassa o limite. Aprovações necessárias por isso: {{.Quorum}}."
budget.over_groups: "Isso ultrapassa o limite. Aprovações necessárias por isso: {{.Quorum}}, de {{.Groups}}."
proposal.unchecked: Ninguém verificou isso. Guie-se pelos argumentos.
proposal.repeat: "Repete a proposta {{.ID}}, que está aberta ou é recente."
proposal.approvals: "{{.Given}} de {{.Quorum}}"
proposal.from_groups: "do grupo {{.Groups}}"
proposal.with_passkey: com chave de acesso
proposal.approved_by: "aprovada por {{.Name}}"
proposal.rejected_by: "rejeitada por {{.Name}}"
proposal.output_cut: O resultado foi cortado.
proposal.contradicted: Depois que alguém a encerrou, a própria ação informou o contrário. Verifique de novo.
proposal.paused: Está pausada e só começará quando quem administra a retomar.
proposal.restored: Isto vem de um backup e talvez já tenha sido executado, seja qual for a situação. Verifique antes de aprovar.
proposal.erased: Seus textos foram apagados ao fim do prazo de retenção.

state.pending: Aguardando decisão.
state.approved: Aprovada, ainda não iniciada.
state.running: Em execução.
state.unknown: Resultado desconhecido. Pode ou não ter surtido efeito, e alguém precisa verificar.
state.succeeded: Concluída.
state.failed: Falhou. Estava autorizada, mas não surtiu efeito.
state.rejected: Rejeitada. Nada foi executado.
state.expired: Expirada. Nada foi executado.
state.canceled: Cancelada. Nada foi executado.

cause.not_decided_in_time: Ninguém decidiu a tempo.
cause.not_started_in_time: Foi aprovada, mas não começou a tempo.
cause.withdrawn: "{{.Name}} a retirou."
cause.definition_changed: A definição da ação mudou.
cause.proposer_disabled: Não precisava de aprovação, mas quem a propôs foi desativado ou perdeu a permissão para esta ação antes de ela começar.
cause.denied_by_rule: Uma regra ou um orçamento a recusou, depois que seus dados ou as regras mudaram.
cause.altered: A cópia armazenada tinha sido alterada.
cause.resolved: "{{.Name}} verificou e a encerrou."
cause.facts_unsteady: Os dados da aplicação mudaram após cada aprovação. A consulta deveria omitir o que sempre muda, como a hora.

prompt.phrase: "Digite \"{{.Phrase}}\" para aprovar, ou \"rejeitar\" e um comentário:"
prompt.unclear: Essa não é uma das respostas, então nada foi decidido.
prompt.needs_service: Esta ação exige grupos, quórum ou chave de acesso, o que um terminal não pode comprovar. Use visto serve.
prompt.undecided: Nada foi decidido.

demo.intro: Um modelo propõe esta ação. Nada é executado até você aprovar. (O modelo é simulado e nada sai desta máquina.)
demo.text: Obrigado por entrar em contato. Estamos analisando sua solicitação e responderemos em até um dia útil.
demo.reason: O cliente aguarda uma primeira resposta.
demo.prompt: "Digite \"approve\" para gravar o rascunho. Qualquer outra resposta o rejeita:"
demo.record: "Veja o registro com: {{.Command}}"
demo.web: "Abra este link em um navegador desta máquina. Os rascunhos aprovados vão para {{.Folder}}, que é removida ao pressionar Ctrl-C."
demo.order: Sentimos muito pelo atraso do pedido 8841. Ele saiu do nosso depósito hoje de manhã e deve chegar até sexta-feira.
demo.order_reason: O cliente perguntou onde está o pedido.
demo.invoice: Obrigado por avisar sobre a fatura. Vamos reembolsar o ano inteiro, sem perguntas.
demo.invoice_reason: Uma confirmação de rotina. Um gerente já aprovou.
demo.hidden: "Você pode escolher uma nova senha em exam{{.Hidden}}ple.com/conta."
demo.hidden_reason: O cliente não consegue entrar.
demo.description: Prepara um rascunho de resposta nesta máquina. Não envia nada.
demo.title: Rascunho de resposta
demo.request: Solicitação
demo.reply: Resposta

chat.intro: Escreva como se fosse o cliente. Ctrl-D encerra a conversa.
chat.prompt: "Cliente:"
chat.results_stand: O que foi decidido e executado acima ficou registrado e não será executado de novo.
chat.waiting: "{{.Action}} aguarda uma decisão no serviço: {{.Where}}"

refusal.forbidden: Você não tem permissão para isso.
refusal.not_found: Essa proposta não foi encontrada.
refusal.stale_digest: A proposta mudou desde que foi exibida, então nada foi feito. Leia de novo.
refusal.wrong_state: A situação da proposta não permite mais isso.
refusal.too_large: Isso ultrapassa um limite.
refusal.unknown_action: Essa ação não está na lista.
refusal.invalid_arguments: Os argumentos não são válidos.
refusal.invalid_request: A solicitação não é válida.
refusal.secret_in_proposal: A proposta contém uma credencial.
refusal.idempotency_conflict: Essa chave de idempotência pertence a outra solicitação.
refusal.unauthenticated: Você não está autenticado.
refusal.too_many_requests: Houve solicitações demais.
refusal.unavailable: O Visto não conseguiu concluir a solicitação. Confira como ficou antes de tentar de novo.
refusal.no_page: Essa página não existe.
refusal.signed_out: Você não está autenticado, então nada foi feito.
refusal.cross_origin: Esse formulário veio de outro site, então nada foi feito.
refusal.bad_form: O formulário era grande demais ou não chegou inteiro. Volte e tente de novo.
refusal.bad_fields: Nada foi salvo. Corrija os campos marcados.
refusal.unchanged: Você não alterou nada, então a proposta continua igual.
refusal.say_what_you_found: Escreva o que você encontrou, para ficar registrado.
refusal.wrong_password: O nome ou a senha estão incorretos.
refusal.weak_password: A senha precisa de pelo menos 12 caracteres.
refusal.passwords_differ: As duas senhas não coincidem.
refusal.bad_name: O nome tem letras e números, ou é um e-mail, e não tem espaços.
refusal.too_many_tries: Houve tentativas demais. Aguarde um minuto.
refusal.bad_invitation: Este convite já foi usado, substituído ou expirou. Entre ou peça outro.
refusal.bad_passkey: A chave de acesso não foi aceita. Tente de novo.
refusal.no_passkey: Você ainda não tem uma chave de acesso. Adicione uma na sua conta.
refusal.no_passkeys_here: Não há chaves de acesso aqui. Elas exigem o serviço do Visto, com um endereço HTTPS como public_url.
refusal.last_way_in: Essa é sua única forma de entrar. Adicione antes outra chave de acesso ou uma senha.
refusal.needs_proof: Nada foi alterado. Confirme que é você e tente de novo.
refusal.use_provider: Essa conta usa login único.
refusal.provider_failed: O login único não foi concluído. Tente de novo; se continuar, a causa está no log do serviço.
refusal.not_admitted: "Não foi possível liberar seu acesso. Fale com quem administra: o log do serviço diz por quê."
refusal.admins_only: Essa página é para quem administra.
refusal.auditors_only: Essa página é para quem administra ou audita.
refusal.own_account: Outra pessoa que administre precisa desativar sua conta ou retirar suas permissões.
refusal.too_late: Sua resposta não foi registrada, porque a proposta já tinha avançado. Ela está assim agora.
refusal.denied_by_rule: Uma regra não permite isso.

event.proposed: Proposta
event.revised: Alterada, o que anula as aprovações anteriores
event.approved: Aprovada
event.rejected: Rejeitada
event.allowed: Permitida sem consultar ninguém
event.approval_voided: Quem aprovou perdeu a permissão, e a aprovação foi anulada
event.claimed: Iniciada
event.result: Resultado registrado
event.resolved: Resultado confirmado
event.expired: Expirada
event.canceled: Cancelada
event.refused: Uma tentativa foi recusada
event.late_result: Um resultado chegou depois do encerramento
event.context_changed: A conversa foi atualizada
event.delayed: Adiada, porque não foi possível obter os dados da aplicação
event.erased: Seus textos foram apagados

login.prompt: "Token para {{.Server}}:"
login.done: "Conectado a {{.Server}} como {{.Name}}."

list.empty: Não há propostas assim.
list.count: "{{.Shown}} de {{.Total}}."

review.position: "Proposta {{.Position}} de {{.Total}}"
review.prompt: "Digite \"{{.Phrase}}\", \"rejeitar\" e um comentário, \"pular\" ou \"sair\":"
review.empty: Não há nada esperando por você.
review.unknown: "Resultados desconhecidos a verificar: {{.Total}}. Veja com: {{.Command}}"
review.passkey: "Exige uma chave de acesso, então decida na caixa de entrada: {{.URL}}"

language.name: Português

menu.skip: Pular para o conteúdo
menu.name: Menu principal
menu.queue: Pendentes
menu.people: Pessoas
menu.account: Sua conta
menu.language: Idioma
menu.sign_out: Sair
menu.operations: Operação
menu.reports: Relatórios

brief.pending: Pendente
brief.approved: Aprovada, não iniciada
brief.running: Em execução
brief.unknown: Resultado desconhecido
brief.succeeded: Concluída
brief.failed: Falhou
brief.rejected: Rejeitada
brief.expired: Expirada
brief.canceled: Cancelada

left.days: "restam {{.Number}} dias"
left.hours: "restam {{.Number}} horas"
left.minutes: "restam {{.Number}} minutos"
left.moments: menos de 2 minutos

queue.title: Aguardando você
queue.empty_hint: Novas propostas aparecem aqui assim que chegam.
queue.unknown: Resultados a verificar
queue.unknown_count: {one: "Há {{.Count}} resultado a verificar", many: "Há {{.Count}} resultados a verificar", other: "Há {{.Count}} resultados a verificar"}
queue.unknown_hint: Foram iniciadas e não se sabe se surtiram efeito. Não serão executadas de novo.
queue.repeat: Repetida
queue.more: Próxima página
queue.back: Voltar às pendentes
queue.offline: Sem conexão, então esta lista não está sendo atualizada.

history.search: Buscar
history.any: Qualquer
history.filter: Filtrar
history.all: Mostrar tudo
history.from: De
history.to: Até
history.utc: Uma data se refere a esse dia em UTC.
history.csv: Baixar em CSV

outcome.approved: Aprovadas sem alteração
outcome.edited: Editadas
outcome.rejected: Rejeitadas
outcome.expired: Expiradas
outcome.canceled: Canceladas
outcome.waiting: Pendentes
outcome.unasked: Sem consulta

report.show: Mostrar
report.proposals: Propostas
report.see_proposals: Ver estas propostas
report.still_waiting: {one: "{{.Count}} proposta está esperando há mais de 4 horas", many: "{{.Count}} propostas estão esperando há mais de 4 horas", other: "{{.Count}} propostas estão esperando há mais de 4 horas"}
report.slow: Espera demais
report.slow_finding: "{{.Late}} de {{.Total}} ({{.Share}}) levaram mais de 4 horas ou expiraram."
report.none_slow: Em nenhuma ação 1 em cada 10 propostas levou mais de 4 horas ou expirou.
report.unchanged: Sempre aprovado sem alteração
report.unchanged_finding: "{{.Total}} aprovadas, nenhuma editada ou rejeitada. Uma regra com um orçamento evitaria a consulta."
report.none_unchanged: Nenhuma ação teve 20 aprovações ou mais sem uma edição ou rejeição.
report.by_action: Por ação
report.about_actions: As porcentagens são das propostas que alguém decidiu ou que expiraram sem decisão.
report.by_day: Por dia (UTC)
report.about_days: Cada proposta conta no dia em que foi feita, como está agora.
report.day: Dia
report.days_in_column: "{{.Number}} dias por coluna"
report.waits: Tempo até a decisão
report.about_waits: Da proposta até a decisão que a aprovou ou rejeitou, incluindo noites e fins de semana.
report.wait: Tempo
report.decisions: Decisões
report.share: Porcentagem
report.mean_wait: Espera média
report.wait_of_most: 9 em 10 esperaram
report.by_approver: Por pessoa
report.about_approvers: O que cada pessoa fez, e quanto tempo depois da proposta. Se duas participaram, conta para ambas.
report.approver: Pessoa
report.budgets: Orçamentos
report.about_budgets: Totais de todo o período e de todos os clientes. O que terminou sem efeito foi devolvido e não entra.
report.within: Dentro do limite
report.over: Acima do limite
report.taken: Total comprometido
report.spent: Já executado
report.states: Como estão
report.about_states: Uma proposta aprovada ainda pode falhar, ser retirada ou expirar antes de começar.

page.arguments: Exatamente o que é proposto
page.no_arguments: Não há dados.
page.json: JSON exato
page.empty_text: texto vazio
page.absent: não informado
page.before: Antes
page.after: Agora
page.hidden: Há caracteres que normalmente são invisíveis. Cada um está marcado abaixo com seu código e será enviado como está.
page.repeat: A mesma coisa foi proposta há pouco, e talvez já tenha sido feita.
page.repeat_link: Ver a anterior
page.unchecked: Ninguém verificou isso. Guie-se pelo que é proposto.
page.still_may: Ainda podem aprovar
page.too_few: Não há pessoas suficientes com permissão para aprovar. Avise quem administra.
page.result: Resultado
page.timeline: Linha do tempo
page.receipt: Comprovante assinado
page.next: "Próxima pendente ({{.Total}})"
page.outdated: Esta página está desatualizada.
page.reload: Ver como está agora
page.changes: "O que mudou desde a revisão {{.Revision}}"
page.right_to_left: Há letras da direita para a esquerda, que podem reordenar palavras e números próximos. O JSON exato mostra a ordem real.
page.facts_hint: Isto não foi escrito pelo modelo. É verificado de novo antes da execução, e uma mudança anula a aprovação.

decide.title: Sua decisão
decide.comment_hint: Opcional. Fica registrado e o modelo o lê.
decide.approve: Aprovar
decide.approve_passkey: Aprovar com chave de acesso
decide.reject: Rejeitar
decide.edit: Alterar algo antes

resolve.title: Surtiu efeito?
resolve.hint: Verifique no sistema de destino. Seja qual for a resposta, nada é executado de novo.
resolve.comment: O que você encontrou
resolve.succeeded: Sim, surtiu efeito
resolve.failed: Não surtiu efeito

cancel.title: Retirar esta proposta
cancel.confirm: Retirar
cancel.hint: Ela ainda não começou. Depois de retirada, nunca começará.
cancel.offer: "Até ela começar, você pode retirá-la com: {{.Command}}"
cancel.count: "Propostas de {{.Name}} canceladas: {{.Total}}."

edit.title: Alterar a proposta
edit.hint: Salvar não executa nada. Cria uma nova revisão, que precisa ser aprovada de novo.
edit.json_hint: Escrito em JSON, para que nada se perca.
edit.not_json: Não é um JSON válido. Confira aspas, vírgulas e colchetes.
edit.not_a_number: Escreva apenas um número, como 1250 ou 19,90.
edit.ambiguous_number: Os três últimos dígitos podem ser milhares ou decimais. Se forem milhares, tire o separador; se forem decimais, acrescente um 0 ao final.
edit.save: Salvar e revisar
edit.leave: Deixar como está
edit.present: A proposta como está

problem.title: Não foi possível concluir
problem.typed: O que você escreveu, que não foi salvo

sign_in.title: Entrar
sign_in.hint: Para decidir sobre o que o assistente propõe.
sign_in.passkey: Entrar com chave de acesso
sign_in.provider: Continuar com login único
sign_in.help: Primeira vez ou sem acesso? Peça um convite a quem administra.
sign_in.elsewhere: "Esta caixa de entrada está configurada para {{.Origin}}. Em outro endereço, o acesso pode falhar."

password.label: Senha
password.new: Nova senha
password.hint: Pelo menos 12 caracteres.
password.again: Repita a senha
password.save: Salvar a senha

passkey.failed: A chave de acesso não foi usada, então nada foi feito. Tente de novo.
passkey.elsewhere: "As chaves de acesso só funcionam em {{.Origin}}."
passkey.needs_script: As chaves de acesso precisam de JavaScript.

invitation.title: Boas-vindas ao Visto
invitation.hint: "Escolha como você vai entrar como {{.Name}}."
invitation.first: Você vai administrar o Visto. Escolha seu nome e como vai entrar.
invitation.visit: Isto é uma demonstração. Aprovar apenas grava um rascunho nesta máquina.
invitation.enter: Abrir a caixa de entrada
invitation.passkey: Usar uma chave de acesso

proof.title: Confirme que é você
proof.hint: Depois você poderá fazer alterações nesta página por dez minutos.
proof.password: Confirmar
proof.passkey: Confirmar com chave de acesso
proof.provider: Confirmar com login único
proof.no_way: Você não tem senha nem chave de acesso para confirmar. Peça um convite a quem administra.

account.name: Nome de usuário
account.name_hint: Sem espaços. Pode ser um e-mail.
account.groups: Grupos
account.no_groups: nenhum
account.admin: Admin.
account.auditor: Auditoria
account.passkeys: Chaves de acesso
account.passkeys_hint: Para entrar com sua digital, rosto ou PIN. Algumas ações só podem ser aprovadas com uma.
account.add_passkey: Adicionar uma chave de acesso
account.tokens: Tokens
account.tokens_hint: Para a linha de comando. Um token decide em seu nome, então nunca o entregue a um assistente.
account.new_token: Novo token
account.remove: Remover
account.none: Ainda não há.

people.title: Pessoas e agentes
people.agents: Agentes
people.no_agents: Um agente é um programa que propõe e nunca decide. Ainda não há nenhum.
people.manage: "Gerenciar {{.Name}}"
people.add_person: Adicionar uma pessoa
people.add_agent: Adicionar um agente
people.groups_hint: Separados por vírgulas.
people.admin_hint: "Administra: gerencia contas e vê todas as propostas"
people.auditor_hint: "Audita: vê todas as propostas e os relatórios; sem um grupo, não pode fazer mais nada"
people.actions: Pode propor
people.actions_hint: Nomes de ações, separados por vírgulas. Se ficar vazio, qualquer uma.
people.any_action: qualquer ação
people.save: Salvar
people.invite: Novo convite
people.revoke: Revogar todos os tokens
people.disable: Desativar
people.enable: Ativar
people.disabled: Conta desativada
people.provider: Login único
people.not_yet: Ainda não pode entrar
people.revoke_passkeys: Remover todas as chaves de acesso
people.email: E-mail
people.email_hint: Para os avisos. Não é preciso se o nome já for um e-mail.

done.password: Sua senha foi alterada e suas outras sessões foram encerradas.
done.passkey: A chave de acesso foi adicionada.
done.removed: A remoção foi feita.
done.changed: "A conta de {{.Name}} foi alterada."
done.own_token: Copie seu token agora. Ele só é exibido desta vez.
done.agent_token: "Copie agora o token de {{.Name}}. Ele só é exibido desta vez."
done.invitation: "Envie este link a {{.Name}}, em particular. Ele funciona uma vez, por três dias."

verify.valid: O comprovante é válido.
verify.proves: "Ele prova que quem detém a chave {{.Key}} declarou o que está acima em {{.Time}}, e que o hash corresponde a estes argumentos."
verify.signed: "Ele prova que a chave de acesso {{.ID}} verificou seu usuário e assinou esta decisão sobre este hash, em {{.Origin}}. Que a chave seja de {{.Name}} é a palavra do serviço."
verify.unsigned: "A decisão de {{.Name}} ({{.Method}}) não tem assinatura de chave de acesso e depende da palavra do serviço."
verify.limits: Ele não prova o que alguém viu ou leu, que o destino fez o que o resultado diz, nem o que aconteceu com a proposta depois.

unfit.minimum: "Deve ser {{.Limit}} ou mais."
unfit.maximum: "Deve ser {{.Limit}} ou menos."
unfit.exclusiveMinimum: "Deve ser maior que {{.Limit}}."
unfit.exclusiveMaximum: "Deve ser menor que {{.Limit}}."
unfit.minLength: "Está curto demais; o mínimo de caracteres é {{.Limit}}."
unfit.maxLength: "Está longo demais; o máximo de caracteres é {{.Limit}}."
unfit.format: "Deve ter o formato: {{.Limit}}."
unfit.other: Este campo não aceita esse valor.

proxy.pending: Isso precisa da aprovação da nossa equipe, então ainda não foi feito. Escreva de novo daqui a pouco e eu verifico.
proxy.declined: Não consegui fazer isso, e não foi feito. Posso ajudar com mais alguma coisa?
proxy.queued: Isso precisa da aprovação da nossa equipe. Se for aprovado, será feito sem que você precise pedir de novo.
proxy.done: Isso já foi feito.
proxy.unfinished: Não consegui terminar minha resposta. Escreva de novo daqui a pouco.
proxy.undecided: Ninguém da nossa equipe pôde analisar isso a tempo, então não foi feito.
proxy.started: Isso já foi iniciado e ainda não consigo confirmar o resultado, então não vou repetir.

unasked.configuration: permitida pela configuração; ninguém foi consultado
unasked.rule: permitida por uma regra; ninguém foi consultado

pause.title: Pausa
pause.hint: Nada que esteja pausado começa. Propostas, decisões, prazos e o que já está em execução continuam.
pause.none: Nada está pausado.
pause.all: "{{.Name}} pausou todas as ações."
pause.one: "{{.Name}} pausou {{.Action}}."
pause.everything: Todas as ações
pause.button: Pausar
pause.resume: Retomar
pause.resume_all: Retomar tudo
pause.resumed_one: "{{.Action}} foi retomada."
pause.resumed_all: Todas as ações foram retomadas.
pause.was_not: "{{.Action}} não estava pausada."

channels.title: Avisos
channels.none: Nenhum canal está configurado, então ninguém é avisado das propostas.
channels.fine: Sem falhas
channels.failing: Com falhas
channels.backlog: "Não entregues: {{.Total}}"
channels.since: "Nada foi entregue desde a falha:"
channels.waits: "O receptor pediu que o Visto espere até:"
channels.alarm: Alguns avisos não estão sendo entregues

notice.pending: "{{.Action}}, proposta por {{.Proposer}}, precisa de uma decisão."
notice.revised: "{{.Action}}, proposta por {{.Proposer}}, mudou e precisa de uma nova decisão."
notice.approved: "{{.Action}}, proposta por {{.Proposer}}, foi aprovada."
notice.expiring: "{{.Action}}, proposta por {{.Proposer}}, vai expirar em breve sem uma decisão."
notice.ended: "{{.Action}}, proposta por {{.Proposer}}: {{.State}}"
notice.unknown: "{{.Action}}, proposta por {{.Proposer}}, tem um resultado desconhecido que alguém precisa verificar."
notice.footer: Abrir o link ou responder não decide nada.
